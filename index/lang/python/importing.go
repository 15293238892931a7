package python

import (
	"path"
	"regexp"
	"strings"

	"greppy/index/lang/descriptor"
)

var importing = descriptor.Importing{
	Comments: []string{"# type:"}, InStrings: true, PassedOn: true, IsNeeded: isPassedOnPurpose,
	// The facts of `import a.b` have only a.
	Paths:      `(?m)^[ \t]*(?:import[ \t]+(?:\w+[ \t]*,[ \t]*)*(\w+(?:\.\w+)+)|from[ \t]+(\w+(?:\.\w+)+))`,
	Unrecorded: lastPart,
	IsBuiltin:  isBuiltin, Inherited: "__init__ __new__ __repr__ __str__ __eq__ __ne__ __hash__ __setattr__ __init_subclass__ __doc__",
	CatchAlls: "__getattr__ __getattribute__",
}

// lastPart matches the end of a file's dotted name.
func lastPart(file string) string {
	module := strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/__init__")
	return regexp.QuoteMeta("." + path.Base(module))
}

// isPassedOnPurpose recognises the ways to say that an import is for other modules, or for pytest.
//
//	from .mail import send as send
//	from .mail import send  # noqa: F401
func isPassedOnPurpose(i descriptor.Import) bool {
	line, file := i.SourceLine(), path.Base(i.Path)
	switch {
	case strings.HasPrefix(file, "__init__."), file == "conftest.py":
		return true
	case strings.Contains(line, "noqa"), strings.Contains(line, "__future__"):
		return true
	}
	return strings.HasSuffix(i.Text[:i.NameAt], " "+i.Name+" as ")
}
