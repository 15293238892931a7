package descriptor

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"greppy/index/facts"
	"greppy/index/resolve/repo"
	"greppy/index/syntax"
)

// Renaming is a rename that is being planned, as the hooks of Rename see it.
type Renaming interface {
	// Source is the repository, and Root its directory. What a hook keeps with repo.Once lasts for the rename.
	Source() *repo.Repo
	Root() string
	// Group is the definition, and then all that must keep the same name as it.
	Group() []Definition
	// IsUsed reports whether any reference may mean one of the group.
	IsUsed() bool
	// TypesNamed lists the types, mixins and extensions of a name.
	TypesNamed(name string) []Definition
	// Text is a file's text, or "" if it cannot be read.
	Text(id facts.FileID) string
	// FilesWith yields the text of each file of the language that holds any of the parts. A new question reads every file,
	// so ask for many parts at once.
	FilesWith(parts ...string) iter.Seq2[facts.FileID, string]
	// ParseOutside extracts the facts of the wanted files of a directory outside the repository. It reads each directory once.
	ParseOutside(dir string, isWanted func(name string) bool) []*facts.File
}

// Definition is a definition with its surroundings.
type Definition struct {
	*facts.Def
	Sym      facts.Sym
	Path     string
	File     *facts.File
	Renaming Renaming
}

// FileText is the whole text of the definition's file.
func (d Definition) FileText() string { return d.Renaming.Text(d.Sym.File) }

// Between cuts a span from the file's text. It is empty if the span is reversed or out of range.
func (d Definition) Between(start, end int32) string {
	text := d.FileText()
	if start > end || int(end) > len(text) {
		return ""
	}
	return text[start:end]
}

// Head is the declaration up to the name, such as "local function ".
func (d Definition) Head() string { return d.Between(d.Decl, d.NameAt) }

// Outer is the definition around d, or an empty one at the top level.
func (d Definition) Outer() *facts.Def {
	if d.Parent == facts.NoDef {
		return &facts.Def{}
	}
	return &d.File.Defs[d.Parent]
}

// Container is the name of the type that a member belongs to, or "".
func (d Definition) Container() string { return Container(d.File, d.Def) }

// Container is the name of the type that a member of a file belongs to, or "".
func Container(f *facts.File, d *facts.Def) string {
	if d.Owner != "" || d.Parent == facts.NoDef {
		return d.Owner
	}
	if parent := &f.Defs[d.Parent]; parent.Kind.IsType() || parent.Kind == facts.Impl {
		return parent.Name
	}
	return ""
}

// IsInType reports whether d is declared in a type, as a member or a nested type is.
func (d Definition) IsInType() bool {
	return d.Parent != facts.NoDef && (IsMember(d.Def) || d.Outer().Kind.IsType())
}

// IsOutermost reports whether d stands at the top level, or is a member of a type that does.
func (d Definition) IsOutermost() bool {
	return d.Parent == facts.NoDef || d.Container() != "" && d.Outer().Parent == facts.NoDef
}

// SamePackage reports whether two definitions are in one directory, in files that declare the same package.
func SamePackage(a, b Definition) bool {
	return a.File.Package == b.File.Package && path.Dir(a.Path) == path.Dir(b.Path)
}

// StubBeside reports whether two definitions of one container stand in a module and in the file that declares its types.
// Each pair is the ending of such a file, and that of its module.
func StubBeside(a, b Definition, pairs ...[2]string) bool {
	describes := func(stub, module Definition, pair [2]string) bool {
		stem, isStub := strings.CutSuffix(stub.Path, pair[0])
		return isStub && module.Path == stem+pair[1]
	}
	isPair := func(pair [2]string) bool { return describes(a, b, pair) || describes(b, a, pair) }
	holder := func(d Definition) string { return d.File.Qualified(d.File.Enclosing(d.Sym.Def)) }
	return slices.ContainsFunc(pairs, isPair) && holder(a) == holder(b)
}

// NamedLikeItsType reports whether one definition is a direct member of the other, a type. As a Conflict, it suits a
// language in which such a member would be a constructor.
func NamedLikeItsType(a, b Definition) bool {
	isMemberOf := func(member, typ Definition) bool { return member.Parent == typ.Sym.Def && typ.Kind.IsType() }
	return a.Sym.File == b.Sym.File && (isMemberOf(a, b) || isMemberOf(b, a))
}

// StaticsApart is a MayShareName for a language in which a type and its instances have separate members.
func StaticsApart(a, b *facts.Def) bool { return a.Is(facts.Static) != b.Is(facts.Static) }

// KindsApart is a MayShareName for a language in which functions, types and variables each have a name space.
func KindsApart(a, b *facts.Def) bool {
	return a.Kind.Callable() != b.Kind.Callable() || a.Kind.IsType() != b.Kind.IsType()
}

// Matches tests a regular expression in which NAME stands for the definition's name.
func (d Definition) Matches(pattern, text string) bool {
	return Compiled(strings.ReplaceAll(pattern, "NAME", regexp.QuoteMeta(d.Name))).MatchString(text)
}

// Compiled is a regular expression of a descriptor's, compiled when it is first needed.
func Compiled(pattern string) *regexp.Regexp {
	re, ok := compiled.Load(pattern)
	if !ok {
		re, _ = compiled.LoadOrStore(pattern, regexp.MustCompile(pattern))
	}
	return re.(*regexp.Regexp)
}

var compiled sync.Map

// FileMatches is Matches for the whole text of a file, which it searches only once.
func (d Definition) FileMatches(pattern string, file facts.FileID) bool {
	type question struct {
		pattern, name string
		file          facts.FileID
	}
	return repo.Once(d.Renaming.Source(), question{pattern, d.Name, file}, func() bool { return d.Matches(pattern, d.Renaming.Text(file)) })
}

// WordsIn yields the runs of letters and underscores in code.
func WordsIn(code string) iter.Seq[string] {
	return strings.FieldsFuncSeq(code, func(c rune) bool { return !unicode.IsLetter(c) && c != '_' })
}

// Mention is one place that spells the old name.
type Mention struct {
	// Of is the definition that is being renamed.
	Of     Definition
	FileID facts.FileID
	File   *facts.File
	// Word stands between Before and After, which are the rest of the file. It is the old name, perhaps in another case.
	Before, Word, After string
	// Token is the innermost node around the word. It is set for IsUnrelated only.
	Token syntax.Node
	// IsCalled says that a bracket or the ArityMark follows.
	IsCalled bool
}

// Line counts from 1.
func (m Mention) Line() int32 { return int32(strings.Count(m.Before, "\n")) + 1 }
