package manifest

import (
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"greppy/index/bom"
)

// GoMod is a go.mod.
type GoMod struct {
	Module  string
	Require []string // the paths of the modules that it depends on
	Replace []Replacement
}

// GoWork is a go.work.
type GoWork struct {
	Use     []string // the modules' directories
	Replace []Replacement
}

// A Replacement takes the module Old from New, which is another module or a directory.
type Replacement struct{ Old, New string }

// IsLocal reports whether New is a directory.
func (r Replacement) IsLocal() bool { return modfile.IsDirectoryPath(r.New) }

// ParseGoMod reads a go.mod.
func ParseGoMod(raw []byte) (GoMod, error) {
	// Parse would refuse a directive from a later Go, and ParseLax skips `replace`. So ParseLax picks what Parse sees.
	file, err := modfile.ParseLax("go.mod", bom.Text(raw), anyVersion)
	if err != nil {
		return GoMod{}, err
	}
	var m GoMod
	if file.Module != nil {
		m.Module = file.Module.Mod.Path
	}
	for _, r := range file.Require {
		m.Require = append(m.Require, r.Mod.Path)
	}
	file.Syntax.Stmt = slices.DeleteFunc(file.Syntax.Stmt, func(statement modfile.Expr) bool { return !isReplace(statement) })
	if len(file.Syntax.Stmt) == 0 {
		return m, nil
	}
	if file, err = modfile.Parse("go.mod", modfile.Format(file.Syntax), anyVersion); err != nil {
		return GoMod{}, err
	}
	m.Replace = replacements(file.Replace)
	return m, nil
}

// ParseGoWork reads a go.work.
func ParseGoWork(raw []byte) (GoWork, error) {
	file, err := modfile.ParseWork("go.work", bom.Text(raw), anyVersion)
	if err != nil {
		return GoWork{}, err
	}
	w := GoWork{Replace: replacements(file.Replace)}
	for _, use := range file.Use {
		w.Use = append(w.Use, use.Path)
	}
	return w, nil
}

// anyVersion stands in for the go command, which accepts `require example.com/a/v2 main` and looks the branch up.
// No version is handed on, so any that fits the path will do.
func anyVersion(path, _ string) (string, error) {
	if _, major, _ := module.SplitPathVersion(path); major != "" {
		return strings.TrimSuffix(major[1:], "-unstable") + ".0.0", nil // from /v2, or from .v2 at gopkg.in
	}
	return "v0.0.0", nil
}

func isReplace(statement modfile.Expr) bool {
	switch s := statement.(type) {
	case *modfile.Line:
		return s.Token[0] == "replace"
	case *modfile.LineBlock:
		return s.Token[0] == "replace"
	}
	return false
}

func replacements(directives []*modfile.Replace) (list []Replacement) {
	for _, r := range directives {
		list = append(list, Replacement{r.Old.Path, r.New.Path})
	}
	return list
}
