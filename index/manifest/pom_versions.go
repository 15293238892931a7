package manifest

import (
	"encoding/xml"
	"strings"
)

// An Artifact is a dependency, or a parent, as a pom.xml writes it: any part may be empty, or refer to a ${property}.
type Artifact struct {
	Group    string `xml:"groupId"`
	ID       string `xml:"artifactId"`
	Version  string `xml:"version"`
	Scope    string `xml:"scope"`
	Optional string `xml:"optional"`
}

// POMVersions is what a pom.xml says about the versions that a build uses.
type POMVersions struct {
	Artifact
	Parent       Artifact   `xml:"parent"`
	Dependencies []Artifact `xml:"dependencies>dependency"`
	Managed      []Artifact `xml:"dependencyManagement>dependencies>dependency"`
	Properties   Properties `xml:"properties"`
}

// Properties are the elements of <properties>.
type Properties map[string]string

// UnmarshalXML takes each element's name for a key.
func (p *Properties) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var list struct {
		Entries []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	}
	err := d.DecodeElement(&list, &start)
	*p = Properties{}
	for _, entry := range list.Entries {
		(*p)[entry.XMLName.Local] = strings.TrimSpace(entry.Value)
	}
	return err
}

// ParsePOMVersions reads a pom.xml.
func ParsePOMVersions(raw []byte) (pom POMVersions, err error) {
	err = decodePOM(raw, &pom)
	return pom, err
}

// ParseLocalRepository reads the <localRepository> of Maven's settings.xml.
func ParseLocalRepository(raw []byte) (string, error) {
	var settings struct {
		LocalRepository string `xml:"localRepository"`
	}
	err := decodePOM(raw, &settings)
	return strings.TrimSpace(settings.LocalRepository), err
}
