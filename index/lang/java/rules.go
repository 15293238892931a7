package java

import (
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/jvm"
	"greppy/index/resolve"
)

var rules = resolve.Rules{
	Modules:         packages{},
	ImportsPackages: true,
	Libraries:       newLibraries,
	Library:         jvm.Library,
	Interop:         &resolve.Interop{Platform: &jvm.Platform, Native: true},
	ClassScope:      resolve.ImplicitReceiver,
	Overloading:     resolve.ByTypes,
	InfersTypes:     true,
	Words: resolve.Words{
		Element: []string{"iterator"}, Iterators: []string{"iterator"}, Copy: "clone",
		Markers: []string{"Serializable", "Comparable", "Enum"},
	},
}

// packages goes by the package that each file declares, so source roots do not matter.
type packages struct{ resolve.FileModules }

func (packages) Import(_ *resolve.Binder, _ facts.Sym, specifier string) *resolve.Value {
	return resolve.Package(specifier)
}

func isTopLevel(d *facts.Def) bool { return d.Parent == facts.NoDef && resolve.Declared(d) }

var byPackage = resolve.Grouping{Keys: func(b *resolve.Binder, sym facts.Sym, d *facts.Def) []string {
	if !isTopLevel(d) {
		return nil
	}
	return []string{b.File(sym.File).Package}
}}

func inPackage(b *resolve.Binder, name string, q resolve.Query) resolve.Found {
	var syms []facts.Sym
	for sym, d := range b.NamesakesBy(&byPackage, q.From, q.Name, name) {
		if isTopLevel(d) && b.SameRules(sym.File, q.From) && b.File(sym.File).Package == name {
			syms = append(syms, sym)
		}
	}
	if syms == nil {
		return b.InOtherLanguages(name, q)
	}
	return b.Follow(b.Closest(syms, b.Path(q.From)), q.Space, nil)
}

// InModule takes what the repository lacks for a package if it starts in lower case, and else for a library's type.
func (p packages) InModule(b *resolve.Binder, m resolve.Module, q resolve.Query) resolve.Found {
	if f, ok := b.InFileClass(m, q); ok {
		return f
	}
	switch f := inPackage(b, m.Name, q); {
	case f.Ok() || q.ViaWildcard():
		return f
	case q.Space == facts.Methods || q.Name == "":
		return resolve.Outside
	case q.Lowercase():
		return resolve.Found{Value: resolve.Package(m.Name + "." + q.Name)}
	case strings.HasPrefix(m.Name, "java."):
		return p.FileModules.Undeclared(b, q)
	case mayBeGenerated(b, m.Name, q):
		return resolve.Unknown
	}
	return resolve.Found{Value: resolve.Foreign(q.Name)}
}

// mayBeGenerated reports whether a type that was not found is in a package of the project's own: one that
// shares its first three names, or all that it has, with the package of the file that asks.
//
//	package com.acme.shop.web;
//	import com.acme.shop.proto.Order;
func mayBeGenerated(b *resolve.Binder, pkg string, q resolve.Query) bool {
	if q.From < 0 || b.File(q.From).Package == "" {
		return false
	}
	own := strings.Split(b.File(q.From).Package, ".")
	return strings.HasPrefix(pkg+".", strings.Join(own[:min(len(own), 3)], ".")+".")
}

// Around adds the other files of the package.
func (p packages) Around(b *resolve.Binder, scope facts.Sym, q resolve.Query) resolve.Found {
	if f := p.FileModules.Around(b, scope, q); f.Decided() {
		return f
	}
	return inPackage(b, b.File(q.From).Package, q)
}

func (p packages) Undeclared(b *resolve.Binder, q resolve.Query) resolve.Found {
	if q.Space != facts.Methods && q.Lowercase() && !b.Standard(q).Ok() {
		return resolve.Found{Value: resolve.Package(q.Name)} // the start of a fully qualified name
	}
	if mustBeInOwnPackage(b, q) {
		return resolve.Unknown
	}
	return p.FileModules.Undeclared(b, q)
}

// mustBeInOwnPackage reports whether a type that no file declares can only be generated beside the file that
// names it, as DaggerShop is. Otherwise a wildcard import or java.lang has it.
func mustBeInOwnPackage(b *resolve.Binder, q resolve.Query) bool {
	if q.Space == facts.Methods || q.From < 0 || b.Standard(q).Ok() || inJavaLang(q.Name) {
		return false
	}
	return len(b.Children(resolve.Top(q.From), facts.Wildcard)) == 0
}

func inJavaLang(name string) bool {
	const types = " AutoCloseable Appendable Boolean Byte CharSequence Character Class ClassLoader ClassValue Cloneable Comparable Deprecated Double Enum Float " +
		"FunctionalInterface IO InheritableThreadLocal Integer Iterable Long Math Module ModuleLayer Number Object Override Package Process ProcessBuilder " +
		"ProcessHandle Readable Record Runnable Runtime RuntimePermission SafeVarargs ScopedValue SecurityManager Short StackTraceElement StackWalker StrictMath " +
		"String StringBuffer StringBuilder SuppressWarnings System Thread ThreadDeath ThreadGroup ThreadLocal Throwable Void "
	return strings.Contains(types, " "+name+" ") || strings.HasSuffix(name, "Exception") || strings.HasSuffix(name, "Error")
}

func (p packages) Reachable(b *resolve.Binder, sym facts.Sym, from facts.FileID) bool {
	samePackage := b.File(sym.File).Package == b.File(from).Package
	return p.FileModules.Reachable(b, sym, from) && (samePackage || b.Def(sym).Is(facts.Exported))
}
