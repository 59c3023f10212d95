// Plays the person: answers each dialog, runs the add-on's items, undoes, and writes down what happened.
// @ExecutionModes({ON_SINGLE_NODE})
import java.awt.Window
import java.awt.event.ActionListener
import javax.swing.*

def folder = node.map.file.parentFile
def log = new File(folder, 'said.txt')
def inside
inside = { part -> [part] + (part instanceof java.awt.Container ? part.components.collectMany(inside) : []) }
def answered = [] as Set
new Timer(200, {
    Window.windows.findAll { it instanceof JDialog && it.showing && answered.add(it) }.each { dialog ->
        def parts = inside(dialog)
        def chooser = parts.find { it instanceof JFileChooser }
        if (chooser) {
            chooser.selectedFile = new File(folder, 'documents').listFiles()[0]
            chooser.approveSelection()
        } else {
            def words = parts.findAll { it instanceof JLabel || it instanceof JTextArea }*.text.join(' ')
            log.append("dialog: ${words.replace('\n', ' ')}\n", 'UTF-8')
            dialog.dispose()
        }
    }
} as ActionListener).start()

def root = node.map.root
def size = { root.findAll().size() }
def run = { name -> menuUtils.executeMenuItems(["addons.gistmap.${name}_on_single_node".toString()]) }
def later = { work -> SwingUtilities.invokeAndWait(work) }
Thread.startDaemon {
    try {
        for (name in ['fromDocument', 'fromNote']) {
            later { c.select(root); run(name) }
            int turns = 0  // Freeplane goes on answering while gistmap works.
            for (; size() == 1 && turns < 600; turns++) { sleep(200); later {} }
            sleep(500)
            log.append("${name}: ${turns > 2} ${size()} ${root.children*.plainText}\n", 'UTF-8')
            later { c.undo() }
            log.append("undone: ${size()}\n", 'UTF-8')
        }
    } catch (Throwable fault) {
        log.append("fault: ${fault} ${fault.cause}\n", 'UTF-8')
    }
    log.append('end\n', 'UTF-8')
}
