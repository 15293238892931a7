package java

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"greppy/index/manifest"
	"greppy/index/resolve/installed"
	"greppy/index/resolve/repo"
)

// gradleCache keeps each file as GROUP/ID/VERSION/HASH/FILE. What it lacks is sought in Maven's repository,
// since Gradle has no command that fetches sources.
type gradleCache struct{ dir, mavenRepository string }

func (c gradleCache) file(a manifest.Artifact, ending string) string {
	dir := filepath.Join(c.dir, a.Group, a.ID, a.Version)
	hashes, _ := os.ReadDir(dir)
	for _, hash := range hashes {
		path := filepath.Join(dir, hash.Name(), a.ID+"-"+a.Version+ending)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return inRepository(c.mavenRepository, a, ending)
}

// settle gives an artifact the version that it asks for if that has been downloaded, and else the newest that has.
// sure says that there is no other. Gradle also fetches the POMs of versions that it rejects, so only jars count.
func (c gradleCache) settle(a manifest.Artifact) (settled manifest.Artifact, sure bool) {
	var versions []string
	entries, _ := os.ReadDir(filepath.Join(c.dir, a.Group, a.ID))
	for _, entry := range entries {
		if repo.Below(c.file(manifest.Artifact{Group: a.Group, ID: a.ID, Version: entry.Name()}, ".jar"), c.dir) {
			versions = append(versions, entry.Name())
		}
	}
	if len(versions) > 0 && !slices.Contains(versions, a.Version) {
		a.Version = slices.MaxFunc(versions, func(x, y string) int { return semver.Compare(numbersOf(x), numbersOf(y)) })
	}
	return a, len(versions) <= 1
}

// numbersOf is the start of a version such as 33.1.0-jre or 4.1.100.Final, as semver takes it.
func numbersOf(version string) string {
	numbers := strings.FieldsFunc(version, func(r rune) bool { return r < '0' || r > '9' })
	return "v" + strings.Join(numbers[:min(len(numbers), 3)], ".")
}

// gradleClassPath lists the dependencies of the project whose build script is in dir. Only a lock file says which they are.
// Without one they are those that the scripts and the catalog name, and what these need.
func gradleClassPath(root, dir string) (jars []jar) {
	cache := gradleCache{filepath.Join(installed.Home("GRADLE_USER_HOME", ".gradle"), "caches/modules-2/files-2.1"), localRepository(dir)}
	add := func(a manifest.Artifact, sure bool) {
		jars = append(jars, jar{Artifact: a, sources: cache.file(a, sourcesEnding), classes: cache.file(a, ".jar"), unsure: !sure})
	}
	for _, a := range manifest.ParseGradleLock(installed.Text(filepath.Join(dir, "gradle.lockfile"))) {
		add(a, true)
	}
	if jars != nil {
		return jars
	}
	project := &effectivePOM{}
	for _, a := range declaredForGradle(root, dir) {
		a, _ = cache.settle(a)
		project.dependencies = append(project.dependencies, a)
	}
	m := maven{cache.file, map[string]*effectivePOM{}}
	for _, a := range m.classPath(project) {
		add(cache.settle(a))
	}
	return jars
}

func declaredForGradle(root, dir string) (declared []manifest.Artifact) {
	for _, above := range installed.Above(dir) {
		if !repo.Below(above, root) {
			break
		}
		for _, script := range gradleScripts {
			declared = append(declared, manifest.ScanGradleScript(installed.Text(filepath.Join(above, script)))...)
		}
		catalog, _ := manifest.ParseVersionCatalog(installed.Text(filepath.Join(above, "gradle/libs.versions.toml"))) // there may be none
		declared = append(declared, catalog...)
	}
	return declared
}

var gradleScripts = []string{"build.gradle", "build.gradle.kts"}
