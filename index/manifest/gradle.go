package manifest

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"greppy/index/bom"
)

// ParseGradleLock reads the lines of a gradle.lockfile, such as `org.acme:core:2.0=compileClasspath`.
func ParseGradleLock(raw []byte) (locked []Artifact) {
	for line := range strings.Lines(string(bom.Text(raw))) {
		coordinates, _, _ := strings.Cut(line, "=")
		if a := artifactAt(coordinates); a.Version != "" && !strings.HasPrefix(line, "#") {
			locked = append(locked, a)
		}
	}
	return locked
}

func artifactAt(coordinates string) Artifact {
	parts := append(strings.Split(strings.TrimSpace(coordinates), ":"), "", "")
	return Artifact{Group: parts[0], ID: parts[1], Version: parts[2]}
}

var gradleCoordinates = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`["']([\w.-]+):([\w.-]+)(?::([^"':@]*))?["':@]|` +
		`group\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["'](?:\s*,\s*version\s*[:=]\s*["']([^"']*))?`)
})

// ScanGradleScript lists what looks like a dependency in a build script. That is a program, so a version may be absent, or a $variable.
func ScanGradleScript(raw []byte) (declared []Artifact) {
	for _, m := range gradleCoordinates().FindAllStringSubmatch(string(bom.Text(raw)), -1) {
		declared = append(declared, Artifact{Group: m[1] + m[4], ID: m[2] + m[5], Version: m[3] + m[6]})
	}
	return declared
}

// ParseVersionCatalog reads the libraries of a libs.versions.toml. A version that is a range or a preference is left out.
func ParseVersionCatalog(raw []byte) (declared []Artifact, err error) {
	var catalog struct{ Versions, Libraries map[string]any }
	err = toml.Unmarshal(bom.Text(raw), &catalog)
	text := func(value any) string {
		s, _ := value.(string)
		return s
	}
	for _, alias := range slices.Sorted(maps.Keys(catalog.Libraries)) {
		entry, _ := catalog.Libraries[alias].(map[string]any)
		version, _ := entry["version"].(map[string]any)
		a := artifactAt(cmp.Or(text(catalog.Libraries[alias]), text(entry["module"]), text(entry["group"])+":"+text(entry["name"])))
		a.Version = cmp.Or(a.Version, text(entry["version"]), text(catalog.Versions[text(version["ref"])]))
		declared = append(declared, a)
	}
	return declared, err
}
