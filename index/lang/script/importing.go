package script

import (
	"path"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
	"greppy/index/resolve/repo"
)

// JavaScript does not count a call's arguments, even if the function is TypeScript's.
var (
	importing = descriptor.Importing{
		Comments: docComments, IsNeeded: isElementFactory, Paths: importPaths, Finds: findsAsset, IsBuiltin: isStandard, Inherited: onEveryObject,
		Unrecorded: importsOfNoName,
	}
	looseImporting = descriptor.Importing{
		Comments: docComments, IsNeeded: isElementFactory, Paths: importPaths, Finds: findsAsset, IsBuiltin: isStandard, Inherited: onEveryObject,
		Unrecorded: importsOfNoName, SpareArguments: true,
	}
	docComments = []string{"/**"}
)

const (
	importPaths   = `(?:\bfrom|\bimport|\b(?:import|require|resolve|mock|importActual|requireActual)[ \t]*\()\s*["']([^"'\n]+)["']`
	onEveryObject = "toString toLocaleString valueOf hasOwnProperty constructor"
)

// importsOfNoName matches the imports that may bind no name. An alias can stand for any file, so which one is sought does not matter.
func importsOfNoName(string) string {
	const specifier = `[[:space:]]*(["']|$)`
	return `(import|require|resolve|mock|Actual) ?\(` + specifier + `|import ["']|\{ ?\} from`
}

// isElementFactory recognises the import that the classic JSX transform calls for each element.
func isElementFactory(i descriptor.Import) bool {
	hasElements := strings.Contains(i.Text, "/>") || strings.Contains(i.Text, "</")
	isFactory := descriptor.Words("React h Fragment jsx createElement").Has(i.Name) || strings.Contains(i.Text, "@jsx "+i.Name)
	return isFactory && hasElements && path.Ext(i.Path) != ".ts"
}

// findsAsset finds what a bundler imports and is no script: "./logo.svg?url".
func findsAsset(p *repo.Repo, from facts.FileID, specifier string) bool {
	specifier, _, _ = strings.Cut(specifier, "?")
	file := repo.Join(p.Dir(from), specifier)
	_, ok := p.FirstFile(file, file+".json")
	return ok && strings.HasPrefix(specifier, ".")
}
