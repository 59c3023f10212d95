"""The features and scores of the terms and sentences in one chunk of a document."""
