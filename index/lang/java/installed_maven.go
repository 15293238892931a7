package java

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"greppy/index/manifest"
	"greppy/index/resolve/installed"
)

// maven works out a project's dependencies from the POMs of those that are installed.
type maven struct {
	// file is the path of an artifact's file with an ending such as ".pom".
	file     func(a manifest.Artifact, ending string) string
	projects map[string]*effectivePOM // by the path of the POM
}

// localRepository is where Maven keeps what the project in dir needs.
func localRepository(dir string) string {
	user, _ := os.UserHomeDir()
	top, _ := installed.Nearest(dir, ".mvn")
	options := string(installed.Text(filepath.Join(top, ".mvn/maven.config")))
	chosen, _ := manifest.ParseLocalRepository(installed.Text(filepath.Join(user, ".m2/settings.xml"))) // most users have none
	for option := range strings.FieldsSeq(os.Getenv("MAVEN_OPTS") + " " + options + " " + os.Getenv("MAVEN_ARGS")) {
		if path, ok := strings.CutPrefix(option, "-Dmaven.repo.local="); ok {
			chosen = path
		}
	}
	chosen = os.Expand(cmp.Or(chosen, "${user.home}/.m2/repository"), func(name string) string {
		if name == "user.home" {
			return user
		}
		return os.Getenv(strings.TrimPrefix(name, "env."))
	})
	if filepath.IsAbs(chosen) {
		return chosen
	}
	return filepath.Join(cmp.Or(top, dir), chosen)
}

func inRepository(repository string, a manifest.Artifact, ending string) string {
	return filepath.Join(repository, strings.ReplaceAll(a.Group, ".", "/"), a.ID, a.Version, a.ID+"-"+a.Version+ending)
}

// mavenClassPath lists the dependencies of the project whose pom.xml is in dir.
func mavenClassPath(dir string) (jars []jar) {
	repository := localRepository(dir)
	m := maven{func(a manifest.Artifact, ending string) string { return inRepository(repository, a, ending) }, map[string]*effectivePOM{}}
	for _, a := range m.classPath(m.project(filepath.Join(dir, "pom.xml"))) {
		jars = append(jars, jar{Artifact: a, sources: m.file(a, sourcesEnding)})
	}
	return jars
}

// effectivePOM is a POM with what it inherits.
type effectivePOM struct {
	properties   map[string]string
	dependencies []manifest.Artifact
	// managed has the nearest declaration first.
	managed []manifest.Artifact
}

func (m *maven) project(path string) *effectivePOM {
	if p := m.projects[path]; p != nil {
		return p
	}
	p := &effectivePOM{properties: map[string]string{}}
	m.projects[path] = p                                      // so that a parent of itself ends
	pom, _ := manifest.ParsePOMVersions(installed.Text(path)) // one that is not there has no dependencies
	inherited := &effectivePOM{}
	if pom.Parent.ID != "" {
		parentPath := filepath.Join(path, "../../pom.xml")
		if above, _ := manifest.ParsePOMVersions(installed.Text(parentPath)); above.ID != pom.Parent.ID {
			parentPath = m.file(pom.Parent, ".pom")
		}
		inherited = m.project(parentPath)
	}
	maps.Copy(p.properties, inherited.properties)
	maps.Copy(p.properties, pom.Properties)
	p.properties["project.version"], p.properties["project.parent.version"] = cmp.Or(pom.Version, pom.Parent.Version), pom.Parent.Version
	p.properties["project.groupId"] = cmp.Or(pom.Group, pom.Parent.Group)
	p.dependencies, p.managed = slices.Concat(pom.Dependencies, inherited.dependencies), slices.Concat(pom.Managed, inherited.managed)
	return p
}

// deepestReference bounds properties that refer to properties.
const deepestReference = 8

func (p *effectivePOM) expand(a manifest.Artifact) manifest.Artifact {
	for _, part := range []*string{&a.Group, &a.ID, &a.Version} {
		for range deepestReference {
			*part = strings.TrimSpace(os.Expand(*part, func(name string) string { return p.properties[name] }))
		}
	}
	return a
}

// managedVersion looks in a project's dependencyManagement, and then in the BOMs that it imports.
func (m *maven) managedVersion(p *effectivePOM, wanted manifest.Artifact, seen map[*effectivePOM]bool) string {
	if seen[p] {
		return ""
	}
	seen[p] = true
	var imports []manifest.Artifact
	for _, a := range p.managed {
		if a.Scope == "import" {
			imports = append(imports, p.expand(a))
		} else if a.ID == wanted.ID && p.expand(a).Group == wanted.Group {
			return p.expand(a).Version
		}
	}
	for _, bom := range imports {
		if version := m.managedVersion(m.project(m.file(bom, ".pom")), wanted, seen); version != "" {
			return version
		}
	}
	return ""
}

// classPath lists what a project depends on. As in Maven, the version nearest to the project wins.
func (m *maven) classPath(root *effectivePOM) (found []manifest.Artifact) {
	seen := map[[2]string]bool{}
	for queue := []*effectivePOM{root}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		for _, a := range p.dependencies {
			a = p.expand(a)
			isPassedOn := a.Optional != "true" && a.Scope != "test" && a.Scope != "provided"
			if seen[[2]string{a.Group, a.ID}] || p != root && !isPassedOn {
				continue
			}
			seen[[2]string{a.Group, a.ID}] = true
			if p != root {
				a.Version = cmp.Or(m.managedVersion(root, a, map[*effectivePOM]bool{}), a.Version)
			}
			if a.Version == "" {
				a.Version = m.managedVersion(p, a, map[*effectivePOM]bool{})
			}
			found, queue = append(found, a), append(queue, m.project(m.file(a, ".pom")))
		}
	}
	return found
}
