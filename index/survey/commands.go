package survey

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"greppy/index/facts"
	"greppy/schema/limits"
)

// Command is a way to build, test or lint the project, as its manifest implies.
type Command struct {
	Purpose  string // build, test or lint
	Line     string // to be run in the manifest's directory
	Manifest string
}

// A project is one manifest and the directory around it.
type project struct {
	src  facts.Source
	dir  string
	text string
}

func (p project) has(name string) bool {
	_, ok := p.src.Lookup(path.Join(p.dir, name))
	return ok
}

// wrapper prefers the build tool's wrapper script, where the project has one.
func (p project) wrapper(script, tool string) string {
	if p.has(script) {
		return "./" + script
	}
	return tool
}

// recipe holds the build, test and lint commands, any of which may be empty.
type recipe [3]string

// toolOf returns the tool that reads a manifest, and how to get its commands.
func toolOf(manifest string) (tool string, commands func(project) recipe) {
	fixed := func(build, test string) func(project) recipe {
		return func(project) recipe { return recipe{build, test} }
	}
	switch manifest {
	case "Makefile", "GNUmakefile":
		return "make", func(p project) recipe { return targets("make", p.text) }
	case "justfile", "Justfile":
		return "just", func(p project) recipe { return targets("just", p.text) }
	case "go.mod":
		return "go", fixed("go build ./...", "go test ./...")
	case "Cargo.toml":
		return "cargo", cargo
	case "pom.xml":
		return "maven", func(p project) recipe {
			mvn := p.wrapper("mvnw", "mvn")
			return recipe{mvn + " compile", mvn + " test"}
		}
	case "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts":
		return "gradle", func(p project) recipe {
			gradle := p.wrapper("gradlew", "gradle")
			return recipe{gradle + " assemble", gradle + " test"}
		}
	case "package.json":
		return "node", node
	case "pyproject.toml", "setup.py":
		return "python", python
	case "CMakeLists.txt":
		return "cmake", fixed("cmake -B build && cmake --build build", "ctest --test-dir build")
	case "meson.build":
		return "meson", fixed("meson setup build && meson compile -C build", "meson test -C build")
	case "Package.swift":
		return "swift", fixed("swift build", "swift test")
	case "build.sbt":
		return "sbt", fixed("sbt compile", "sbt test")
	case "mix.exs":
		return "mix", fixed("mix compile", "mix test")
	case ".rspec":
		return "ruby", fixed("", "bundle exec rspec")
	case "Rakefile":
		return "ruby", fixed("", "bundle exec rake test")
	case "phpunit.xml", "phpunit.xml.dist":
		return "php", fixed("", "vendor/bin/phpunit")
	}
	if extension := path.Ext(manifest); extension == ".sln" || extension == ".csproj" {
		return "dotnet", fixed("dotnet build", "dotnet test")
	}
	return "", nil
}

// Commands reads the outermost manifests. Those further down belong to members of
// a workspace, to examples or to documentation.
func Commands(src facts.Source) (commands []Command) {
	var manifests []facts.FileID
	for id := range facts.FileID(src.Len()) {
		if tool, _ := toolOf(path.Base(src.Path(id))); tool != "" && isProduct(src.Path(id)) {
			manifests = append(manifests, id)
		}
	}
	slices.SortStableFunc(manifests, func(a, b facts.FileID) int { return cmp.Compare(depth(src.Path(a)), depth(src.Path(b))) })
	done := map[string]bool{}
	for _, id := range manifests {
		manifest := src.Path(id)
		if len(commands) > 0 && depth(manifest) > depth(commands[0].Manifest) || len(done) == limits.SurveyManifests {
			break
		}
		dir, name := path.Split(manifest)
		tool, read := toolOf(name)
		text, err := src.Read(id)
		if err != nil || done[dir+tool] {
			continue
		}
		for i, line := range read(project{src, dir, string(text)}) {
			if line != "" {
				done[dir+tool] = true
				commands = append(commands, Command{[...]string{"build", "test", "lint"}[i], line, manifest})
			}
		}
	}
	return commands
}

func targets(tool, text string) recipe {
	first := func(names ...string) string {
		for _, name := range names {
			if strings.Contains("\n"+text, "\n"+name+":") {
				return tool + " " + name
			}
		}
		return ""
	}
	return recipe{first("build", "all"), first("test", "tests", "check"), first("lint")}
}

func cargo(p project) recipe {
	if strings.Contains(p.text, "[workspace]") {
		return recipe{"cargo build --workspace", "cargo test --workspace"}
	}
	return recipe{"cargo build", "cargo test"}
}

func node(p project) (r recipe) {
	manager, _, _ := strings.Cut(gjson.Get(p.text, "packageManager").Str, "@")
	switch {
	case manager == "pnpm" || manager == "yarn" || manager == "bun":
	case p.has("pnpm-lock.yaml"):
		manager = "pnpm"
	case p.has("yarn.lock"):
		manager = "yarn"
	case p.has("bun.lock") || p.has("bun.lockb"):
		manager = "bun"
	default:
		manager = "npm"
	}
	for i, script := range []string{"build", "test", "lint"} {
		// npm init writes a test script that only fails.
		if line := gjson.Get(p.text, "scripts."+script).Str; line != "" && !strings.Contains(line, "no test specified") {
			r[i] = manager + " run " + script
		}
	}
	return r
}

func python(p project) (r recipe) {
	runner := ""
	if p.has("uv.lock") {
		runner = "uv run "
	} else if p.has("poetry.lock") {
		runner = "poetry run "
	}
	switch {
	case strings.Contains(p.text, "pytest") || slices.ContainsFunc([]string{"pytest.ini", "conftest.py", "tests/conftest.py"}, p.has):
		r[1] = runner + "pytest"
	case p.has("tox.ini"):
		r[1] = runner + "tox"
	default:
		r[1] = runner + "python -m unittest"
	}
	if strings.Contains(p.text, "[tool.ruff") {
		r[2] = runner + "ruff check"
	}
	return r
}
