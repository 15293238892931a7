package manifest

import (
	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"greppy/index/bom"
)

// GoVersions is what a go.mod or a go.work says about the versions that a build uses.
type GoVersions struct {
	// Module is a go.mod's own path, and Use has the directories of a go.work's modules.
	Module string
	Use    []string
	// Toolchain is the Go release that it asks for, such as go1.22.1.
	Toolchain string
	Require   []module.Version
	Replace   []*modfile.Replace
}

// ParseGoVersions reads a go.mod.
func ParseGoVersions(raw []byte) (v GoVersions, err error) {
	file, err := parseGoMod(raw, nil)
	if err != nil {
		return v, err
	}
	v = GoVersions{Toolchain: toolchain(file.Toolchain, file.Go), Replace: file.Replace}
	if file.Module != nil {
		v.Module = file.Module.Mod.Path
	}
	for _, required := range file.Require {
		v.Require = append(v.Require, required.Mod)
	}
	return v, nil
}

// ParseGoWorkVersions reads a go.work.
func ParseGoWorkVersions(raw []byte) (v GoVersions, err error) {
	file, err := modfile.ParseWork("go.work", bom.Text(raw), nil)
	if err != nil {
		return v, err
	}
	v = GoVersions{Toolchain: toolchain(file.Toolchain, file.Go), Replace: file.Replace}
	for _, use := range file.Use {
		v.Use = append(v.Use, use.Path)
	}
	return v, nil
}

func toolchain(named *modfile.Toolchain, language *modfile.Go) string {
	switch {
	case named != nil:
		return named.Name
	case language != nil:
		return "go" + language.Version
	}
	return ""
}

// LockedCrate is a package in a Cargo.lock.
type LockedCrate struct {
	Name, Version string
	// Source is empty for a package that is given by its path.
	Source string
	// Dependencies are names, each followed by a space and its version if the file has several.
	Dependencies []string
}

// ParseCargoLock reads a Cargo.lock.
func ParseCargoLock(raw []byte) ([]LockedCrate, error) {
	var file struct{ Package []LockedCrate }
	err := toml.Unmarshal(bom.Text(raw), &file)
	return file.Package, err
}

// ParseRustChannel reads the channel of a rust-toolchain.toml.
func ParseRustChannel(raw []byte) (string, error) {
	var file struct{ Toolchain struct{ Channel string } }
	err := toml.Unmarshal(bom.Text(raw), &file)
	return file.Toolchain.Channel, err
}
