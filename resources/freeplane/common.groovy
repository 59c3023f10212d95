import java.nio.file.Files
import javax.swing.JFileChooser
import javax.swing.JOptionPane
import javax.swing.SwingUtilities

File choose(String title) {
    def chooser = new JFileChooser(dialogTitle: title)
    chooser.showOpenDialog(ui.currentRootComponent) == JFileChooser.APPROVE_OPTION ? chooser.selectedFile : null
}

void tell(String message) {
    // In a text area, as a label would take a file name that starts with a tag for HTML.
    def text = new javax.swing.JTextArea(message, 4, 50)
    text.lineWrap = text.wrapStyleWord = true
    text.editable = text.opaque = false
    JOptionPane.showMessageDialog(ui.currentRootComponent, text, 'gistmap', JOptionPane.WARNING_MESSAGE)
}

// A script may not read PATH, so it asks the system to start the program.
boolean starts(String program) {
    try {
        new ProcessBuilder([program, '--version']).start()
        true
    } catch (IOException absent) {
        false
    }
}

String program() {
    def found = [config.getProperty('addons.gistmap.program', ''), "WRITTEN_BY", 'gistmap'].find { it && starts(it) }
    if (!found && (found = choose('Where is the gistmap program?')?.path)) {
        config.resourceController.setProperty('addons.gistmap.program', found)
    }
    found
}

// `source` gets a folder for scratch files, and gives the document.
void draft(Closure<File> source) {
    def target = node
    def folder = Files.createTempDirectory('gistmap').toFile()
    def document = source(folder)
    def gistmap = document ? program() : null
    if (!gistmap) {
        folder.deleteDir()
        return
    }
    def drafted = new File(folder, 'branch.mm')
    def messages = new File(folder, 'messages.txt')
    def command = new ProcessBuilder([gistmap, 'map', document.absolutePath, '-o', drafted.path])
    command.redirectErrorStream(true).redirectOutput(messages)
    c.statusInfo = 'gistmap is drafting the branch...'
    Thread.startDaemon {
        String fault
        try {
            fault = command.start().waitFor() == 0 ? null : messages.getText('UTF-8') ?: 'gistmap stopped.'
        } catch (IOException error) {
            fault = error.message
        }
        // All that one event changes is one undo step.
        SwingUtilities.invokeLater {
            try {
                if (fault) {
                    tell(fault)
                } else if (target.map.node(target.id) == null) {
                    tell('The node was deleted while its branch was drafted.')
                } else {
                    target.appendBranch(c.mapLoader(drafted).mindMap.root)
                    target.folded = false
                }
                c.statusInfo = fault ? '' : messages.getText('UTF-8').trim()
            } finally {
                folder.deleteDir()
            }
        }
    }
}
