package python

import (
	"path"
	"slices"
	"strings"

	"greppy/index/facts"
	"greppy/index/lang/descriptor"
)

// usedUnnamed knows the names and places in which frameworks look for definitions. A decorator needs no rule here.
func usedUnnamed(d descriptor.Declaration) string {
	isVariable := !d.Kind.Callable() && !d.Kind.IsType()
	switch {
	case isVariable && isSpecialMethod(d.Name):
		return "the language or a tool reads names of this form"
	case strings.HasPrefix(d.Name, "pytest_") && (d.Kind.Callable() || d.Is(facts.Test)), d.Kind.Callable() && testHooks.Has(d.Name):
		return "a test runner calls it"
	case d.Parent == facts.NoDef:
		return foundInModule(d)
	case d.File.Defs[d.Parent].Kind == facts.Class:
		return foundInClass(d)
	}
	return ""
}

// testHooks are what pytest and unittest call around tests.
const testHooks descriptor.Words = "setup_module teardown_module setup_function teardown_function setup_class teardown_class " +
	"setup_method teardown_method setUpModule tearDownModule load_tests"

// foundInModule is for a definition at the top of its file.
func foundInModule(d descriptor.Declaration) string {
	const pytestSettings descriptor.Words = "pytestmark pytest_plugins collect_ignore collect_ignore_glob"
	dirs, module := strings.Split(path.Dir(d.Path), "/"), strings.TrimSuffix(path.Base(d.Path), ".py")
	switch {
	case strings.HasPrefix(d.Name, "_"):
		return ""
	case pytestSettings.Has(d.Name):
		return "pytest reads it"
	case d.Kind == facts.Const && holdsSettings(dirs, module), module == "conf", module == "gunicorn.conf":
		return "it may be a setting, which a framework reads by name"
	case namesSoughtIn(dirs, module).Has(d.Name):
		return "a framework looks for that name in such a file"
	case d.Name == "setup" && slices.Equal(d.File.ParamNames(d.Def), []string{"app"}):
		return "Sphinx calls it when it loads the extension"
	case d.Kind == facts.Class && (d.Is(facts.Test) || isScanned(dirs, module)) && d.MeetsLibrary(d.ID):
		return "a framework finds such classes by their base"
	}
	return ""
}

func holdsSettings(dirs []string, module string) bool {
	return strings.Contains(module, "settings") || strings.HasSuffix(module, "config") || slices.Contains(dirs, "settings")
}

// namesSoughtIn lists what Django, Alembic, Flask and the web servers take from a module with that name or place.
func namesSoughtIn(dirs []string, module string) descriptor.Words {
	switch dir := dirs[len(dirs)-1]; {
	case dir == "commands":
		return "Command"
	case dir == "templatetags":
		return "register"
	case dir == "versions":
		return "upgrade downgrade revision down_revision branch_labels depends_on"
	case dir == "urls", strings.HasSuffix(module, "urls"):
		return "urlpatterns app_name handler400 handler403 handler404 handler500"
	case module == "wsgi", module == "asgi", module == "app":
		return "application app create_app make_app"
	case module == "__init__":
		return "default_app_config create_app make_app"
	}
	return ""
}

// isScanned reports whether a framework takes every class of some base from a module.
func isScanned(dirs []string, module string) bool {
	const scanned descriptor.Words = "apps models migrations commands spiders"
	return scanned.Has(module) || scanned.Has(dirs[len(dirs)-1])
}

// duckHooks are called on objects that need no base: by the standard library on what is like a file, a lock, a mapping or an
// importer, by Django on middleware, routers, backends and path converters, and by Scrapy on its components.
const duckHooks descriptor.Words = `
read readline write flush fileno seek tell isatty keys acquire release find_spec create_module exec_module
process_view process_exception process_template_response db_for_read db_for_write allow_relation allow_migrate
authenticate get_user to_python to_url
from_crawler open_spider close_spider process_item process_request process_response process_spider_input process_spider_output
process_spider_exception process_start`

// foundInClass is for a member.
func foundInClass(d descriptor.Declaration) string {
	const options descriptor.Words = "Meta Config Media"
	owner := &d.File.Defs[d.Parent]
	isPrivate := strings.HasPrefix(d.Name, "_") && !strings.HasSuffix(d.Name, "_")
	switch {
	case d.Is(facts.Inline) && !isPrivate && d.MeetsLibrary(d.Parent):
		return "a library may read it through a base type"
	case d.Is(facts.Inline), d.Kind == facts.Constructor, isSpecialMethod(d.Name):
		return ""
	case d.Kind == facts.Field && owner.Is(facts.Record):
		return "its class's constructor fills it, also by position"
	case isPrivate:
		return ""
	case d.Kind == facts.Class && options.Has(d.Name), owner.Parent != facts.NoDef && options.Has(owner.Name):
		return "a framework reads it as an option of the class around it"
	case d.Kind != facts.Method && d.Name == strings.ToUpper(d.Name) && isSettingsClass(owner.Name, d.Path):
		return "a framework may read it as a setting"
	case d.Kind == facts.Method && duckHooks.Has(d.Name):
		return "libraries call methods of this name"
	case isRegistered(d.OwnerHead):
		return "its class has a decorator, which may have it used"
	case d.Kind == facts.Field && d.Is(facts.Test) && strings.HasPrefix(d.Name, "test_"):
		return "a test runner calls it"
	case d.Kind != facts.Class && d.Is(facts.Test) && !holdsTests(d.File, d.Parent):
		return "its class may stand in for a library's in a test"
	case d.Is(facts.Test) && strings.HasPrefix(d.Name, "test"), !d.MeetsLibrary(d.Parent):
		return ""
	case d.Kind == facts.Method:
		return "a library may call it through a base type or interface"
	}
	return "a library may read it through a base type"
}

// isRegistered reports whether a class has a decorator that may hand its members to a library, as zope's implementer does.
func isRegistered(head string) bool {
	const inert descriptor.Words = "dataclass final total_ordering runtime_checkable define frozen s unique mark"
	for line := range strings.Lines(head) {
		decorator, ok := strings.CutPrefix(strings.TrimSpace(line), "@")
		decorator, _, _ = strings.Cut(decorator, "(")
		if ok && !slices.ContainsFunc(strings.Split(decorator, "."), inert.Has) {
			return true
		}
	}
	return false
}

// isSettingsClass recognises a class that is given whole to a framework, as in `app.config.from_object(Config)`.
func isSettingsClass(class, file string) bool {
	names := strings.ToLower(class + " " + path.Base(file))
	return strings.Contains(names, "config") || strings.Contains(names, "settings")
}

func holdsTests(f *facts.File, class facts.DefID) bool {
	return slices.ContainsFunc(f.Defs, func(d facts.Def) bool { return d.Parent == class && strings.HasPrefix(d.Name, "test") })
}
