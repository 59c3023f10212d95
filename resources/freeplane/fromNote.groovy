def note = node.noteText ? htmlUtils.htmlToPlain(node.noteText.replaceAll(/(?i)<\/(p|div|li)>/, '$0<br>')) : ''
if (note.trim()) {
    draft { folder ->
        def file = new File(folder, 'Note.txt')
        file.setText(note, 'UTF-8')
        file
    }
} else {
    tell('This node has no note to draft from.')
}
