"""The language: letters, words, stress, sound and grammar."""
