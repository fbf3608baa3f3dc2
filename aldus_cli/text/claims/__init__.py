"""Whether a new memory repeats or contradicts an old one, in English or Chinese.

No verdict holds a word of the user's, so they are safe to log.
"""
