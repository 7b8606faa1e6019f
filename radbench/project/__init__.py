"""A project file and all that is done to it, without Qt: the API of the window and of the command line."""
