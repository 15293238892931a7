package rust

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/resolve"
)

// standardHome says where the standard library declares some names. Going there directly spares parsing all that the prelude re-exports.
type standardHome struct{ path, names string }

var preludeHomes = []standardHome{
	{"core::option", "Option"}, {"core::option::Option", "Some None"}, {"core::result", "Result"}, {"core::result::Result", "Ok Err"},
	{"alloc::vec", "Vec"}, {"alloc::string", "String ToString"}, {"alloc::boxed", "Box"}, {"alloc::borrow", "ToOwned"},
	{"core::clone", "Clone"}, {"core::default", "Default"}, {"core::cmp", "PartialEq PartialOrd Eq Ord"},
	{"core::convert", "AsRef AsMut From Into TryFrom TryInto"}, {"core::ops", "Drop Fn FnMut FnOnce"},
	{"core::iter", "Iterator IntoIterator DoubleEndedIterator ExactSizeIterator Extend FromIterator"},
	{"core::mem", "drop size_of size_of_val align_of align_of_val"}, {"core::future", "Future IntoFuture"},
}

// modelHomes has the model's other types, which code must import.
var modelHomes = []standardHome{
	{"core::task", "Poll"}, {"core::pin", "Pin"}, {"core::ptr", "NonNull"}, {"core::cell", "RefCell"}, {"alloc::sync", "Arc Weak"}, {"alloc::rc", "Rc"},
	{"std::sync", "Mutex OnceLock"}, {"std::thread", "LocalKey"}, {"std::collections", "HashMap HashSet VecDeque"},
}

// homeOf is the path of the module that declares a name, or "".
func homeOf(homes []standardHome, name string) string {
	for _, home := range homes {
		if hasWord(home.names, name) {
			return home.path
		}
	}
	return ""
}

func hasWord(list, word string) bool {
	return strings.Contains(list, word) && slices.Contains(strings.Fields(list), word)
}

// isForOtherPlatform goes by the name of a module, since conditions are not evaluated.
func isForOtherPlatform(module string) bool {
	const neverOurs = "windows wasi wasm hermit sgx uefi xous solid fuchsia vxworks psp switch qurt teeos trusty newlib solarish haiku " +
		"redox cygwin aix hurd nuttx emscripten android l4re uclibc freebsdlike netbsdlike"
	if runtime.GOOS == "darwin" {
		return hasWord(neverOurs+" linux linux_like", module)
	}
	return hasWord(neverOurs+" bsd apple darwin macos", module)
}

// commonTypes have the methods that most calls on a value of unknown type turn out to be.
const commonTypes = "Clone Into ToString ToOwned TryInto Option Result Ord Iterator IntoIterator Default"

// pointerMethods are those by which a raw pointer is known. Its type is otherwise taken for what it points at.
const pointerMethods = "is_null cast cast_mut cast_const offset offset_from drop_in_place read_unaligned write_unaligned read_volatile write_volatile " +
	"write_bytes copy_to copy_from copy_to_nonoverlapping copy_from_nonoverlapping"

func (ms installedModules) onPointers(b *resolve.Binder, name string) (syms []facts.Sym) {
	for _, file := range [...]string{"ptr/mut_ptr.rs", "ptr/const_ptr.rs"} {
		if id, ok := b.Lookup(filepath.Join(ms.standardDir("core"), file)); ok {
			for def := range b.File(id).Named(name) {
				syms = append(syms, facts.Sym{File: id, Def: def})
			}
		}
	}
	return syms
}

// Likely offers the methods of the integers, which a macro declares, those of raw pointers, and for other values
// those of the commonest types and traits.
func (ms installedModules) Likely(b *resolve.Binder, receiver string, q resolve.Query) (syms []facts.Sym) {
	if q.Space == facts.Fields || len(ms.standardDirs()) == 0 {
		return nil
	}
	if id, ok := b.Lookup(filepath.Join(ms.standardDir("core"), macroFile(receiver))); ok {
		for def, d := range b.File(id).Named(q.Name) {
			if sym := (facts.Sym{File: id, Def: def}); d.Kind.Callable() && inMacro(b, sym) {
				return []facts.Sym{sym}
			}
		}
	}
	if hasWord(pointerMethods, q.Name) {
		return ms.onPointers(b, q.Name)
	}
	for name := range strings.FieldsSeq(commonTypes) {
		typ := b.ValueOf(ms.Global(b, resolve.Query{From: q.From, Name: name, Space: facts.Types}))
		for _, sym := range b.Member(typ, q).Syms() {
			isOwn := b.Def(sym).Trait == "" && b.Def(sym).Is(facts.Exported)
			if ms.files.Holds(sym.File) && isOwn && !slices.Contains(syms, sym) {
				syms = append(syms, sym)
			}
		}
		if len(syms) > 0 && name != "Option" {
			break
		}
	}
	return syms
}

// macroFile is the file of core with the macro that declares a type's methods, or "".
func macroFile(typ string) string {
	switch {
	case strings.HasPrefix(typ, "AtomicU"), strings.HasPrefix(typ, "AtomicI"):
		return "sync/atomic.rs"
	case isPrimitive(typ) && typ[0] == 'u':
		return "num/uint_macros.rs"
	case isPrimitive(typ) && typ[0] == 'i':
		return "num/int_macros.rs"
	}
	return ""
}

func inMacro(b *resolve.Binder, sym facts.Sym) bool {
	for ; sym.Def != facts.NoDef; sym = b.Parent(sym) {
		if b.Def(sym).Kind == facts.Macro {
			return true
		}
	}
	return false
}
