"""Where did this text come from?"""
