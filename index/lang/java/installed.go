package java

import (
	"archive/zip"
	"slices"
	"strings"
	"sync"

	"greppy/index/facts"
	"greppy/index/manifest"
	"greppy/index/resolve"
	"greppy/index/resolve/installed"
	"greppy/schema"
)

// installedPackages follows imports into the JDK's src.zip, and the source jars that Maven or Gradle has downloaded.
type installedPackages struct {
	packages
	files      *installed.Files
	jdk        func() string
	classPaths map[string][]jar // by any directory that was asked about
	archives   map[string]map[string]*zip.File
}

// jar is one of a project's dependencies. Its files need not exist.
type jar struct {
	manifest.Artifact
	// classes is set only where the build tool cannot fetch the sources.
	sources, classes string
	// unsure says that the build may take another version.
	unsure bool
}

const sourcesEnding = "-sources.jar"

func newLibraries(files *installed.Files) resolve.Libraries {
	return &installedPackages{files: files, jdk: sync.OnceValue(findJDKSource), classPaths: map[string][]jar{}, archives: map[string]map[string]*zip.File{}}
}

// projectAt finds the nearest directory with a build file, or "".
func projectAt(dir string) (top string, isMaven bool) {
	top, name := installed.Nearest(dir, append([]string{"pom.xml"}, gradleScripts...)...)
	return top, name == "pom.xml" || name == ""
}

// classPath lists the dependencies of the file that asks.
func (p *installedPackages) classPath() []jar {
	dir := p.files.AbsDir(p.files.Asker)
	if jars, known := p.classPaths[dir]; known {
		return jars
	}
	top, isMaven := projectAt(dir)
	switch _, known := p.classPaths[top]; {
	case known, top == "":
	case isMaven:
		p.classPaths[top] = mavenClassPath(top)
	default:
		p.classPaths[top] = gradleClassPath(p.files.Root, top)
	}
	p.classPaths[dir] = p.classPaths[top]
	return p.classPaths[dir]
}

func pathOfType(pkg, name string) string { return strings.ReplaceAll(pkg, ".", "/") + "/" + name }

// typeIn finds a top-level type of a library's package.
func (p *installedPackages) typeIn(b *resolve.Binder, pkg string, q resolve.Query) resolve.Found {
	if q.Name == "" || q.Lowercase() || q.Space == facts.Methods {
		return resolve.Found{}
	}
	jars := []jar{{sources: p.jdk()}}
	if !strings.HasPrefix(pkg, "java.") {
		jars = slices.Concat(p.classPath(), jars)
	}
	for _, j := range jars {
		if id, ok := b.Lookup(p.unpack(j.sources, pathOfType(pkg, q.Name)+".java")); ok {
			if j.unsure {
				p.files.Doubt(id)
			}
			return b.InScope(resolve.Top(id), q, resolve.Declared)
		}
	}
	return resolve.Found{}
}

func (p *installedPackages) noteMissing(pkg, name string) {
	switch {
	case !strings.HasPrefix(pkg, "java."):
		p.files.Lacks(pkg+"."+name, p.fetchCommand(pathOfType(pkg, name)+".class"))
	case p.jdk() == "":
		p.files.Note(installed.Missing{Problem: "the JDK's lib/src.zip is not installed", Command: "javap " + pkg + "." + name})
	}
}

// fetchCommand would download the source of a class. Under Gradle the jar must come first, to tell whose class it is.
func (p *installedPackages) fetchCommand(class string) string {
	if _, isMaven := projectAt(p.files.AbsDir(p.files.Asker)); isMaven {
		return "mvn dependency:sources"
	}
	for _, j := range p.classPath() {
		if p.entries(j.classes)[class] != nil {
			return "mvn dependency:get " + schema.ShellQuote("-Dartifact="+j.Group+":"+j.ID+":"+j.Version+":jar:sources")
		}
	}
	return "gradle testClasses"
}

func (p *installedPackages) InModule(b *resolve.Binder, m resolve.Module, q resolve.Query) resolve.Found {
	if f := inPackage(b, m.Name, q); f.Ok() {
		return f
	}
	if f := p.typeIn(b, m.Name, q); f.Ok() {
		return f
	}
	if !q.ViaWildcard() && !q.Lowercase() && q.From >= 0 && !p.files.Holds(q.From) {
		p.noteMissing(m.Name, q.Name)
	}
	return p.packages.InModule(b, m, q)
}

func (p *installedPackages) Around(b *resolve.Binder, scope facts.Sym, q resolve.Query) resolve.Found {
	if f := p.packages.Around(b, scope, q); f.Decided() || !p.files.Holds(scope.File) {
		return f
	}
	return p.typeIn(b, b.File(scope.File).Package, q)
}

func (p *installedPackages) Undeclared(b *resolve.Binder, q resolve.Query) resolve.Found {
	if f := p.Global(b, q); f.Ok() {
		return f
	}
	return p.packages.Undeclared(b, q)
}

// Global finds a type of java.lang.
func (p *installedPackages) Global(b *resolve.Binder, q resolve.Query) resolve.Found {
	if !inJavaLang(q.Name) {
		return resolve.Found{}
	}
	p.noteMissing("java.lang", q.Name)
	return p.typeIn(b, "java.lang", q)
}
