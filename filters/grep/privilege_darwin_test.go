package grep_test

// obeyPermissions does nothing: on macOS root cannot give up reading everything.
func obeyPermissions() {}
