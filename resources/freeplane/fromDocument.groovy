draft { choose('Draft a branch from a document') }
