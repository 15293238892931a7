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
	file, err := parseGoMod(raw, anyVersion)
	if err != nil {
		return GoMod{}, err
	}
	m := GoMod{Replace: replacements(file.Replace)}
	if file.Module != nil {
		m.Module = file.Module.Mod.Path
	}
	for _, r := range file.Require {
		m.Require = append(m.Require, r.Mod.Path)
	}
	return m, nil
}

// parseGoMod passes over a directive from a later Go, which Parse would refuse. ParseLax does, but also skips `replace`
// and `toolchain`. So it picks those for Parse.
func parseGoMod(raw []byte, fix modfile.VersionFixer) (*modfile.File, error) {
	file, err := modfile.ParseLax("go.mod", bom.Text(raw), fix)
	if err != nil {
		return nil, err
	}
	file.Syntax.Stmt = slices.DeleteFunc(file.Syntax.Stmt, func(statement modfile.Expr) bool {
		return directive(statement) != "replace" && directive(statement) != "toolchain"
	})
	if len(file.Syntax.Stmt) == 0 {
		return file, nil
	}
	skipped, err := modfile.Parse("go.mod", modfile.Format(file.Syntax), fix)
	if err != nil {
		return nil, err
	}
	file.Replace, file.Toolchain = skipped.Replace, skipped.Toolchain
	return file, nil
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

func directive(statement modfile.Expr) string {
	switch s := statement.(type) {
	case *modfile.Line:
		return s.Token[0]
	case *modfile.LineBlock:
		return s.Token[0]
	}
	return ""
}

func replacements(directives []*modfile.Replace) (list []Replacement) {
	for _, r := range directives {
		list = append(list, Replacement{r.Old.Path, r.New.Path})
	}
	return list
}
