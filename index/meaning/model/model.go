// Package model says which embedding model to use, and keeps it in the cache.
package model

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"greppy/index/home"
	"greppy/index/meaning/encoder"
)

const (
	// Env names a supported model, a folder that holds one, or Off.
	Env = "GREPPY_EMBED_MODEL"
	// Off is the value of Env that asks for words alone.
	Off = "none"

	// Directory is the models' place in the cache.
	Directory = "models"

	packedFile = "packed"
)

var (
	// ErrOff is returned by Choose when the user wants no model.
	ErrOff = errors.New(Env + " is " + Off)
	// ErrOffline says that a download is needed and forbidden.
	ErrOffline = errors.New("the model is not downloaded, and HF_HUB_OFFLINE is set")
)

// Endpoint is the address of the Hub, or of the user's mirror.
func Endpoint() string { return cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co") }

// Host is the endpoint as messages name it, without any credentials.
func Host() string {
	_, address, _ := strings.Cut(Endpoint(), "://")
	address, _, _ = strings.Cut(address, "/")
	return cmp.Or(address[strings.LastIndexByte(address, '@')+1:], "HF_ENDPOINT")
}

// Offline reports whether the user forbids downloads, as the Hub's own client reads it.
func Offline() bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE")))
}

// A Model is the user's choice. For a folder, its Release has a name and no files.
type Model struct {
	Release
	// ID changes whenever the model's vectors would. It is safe as a file name.
	ID string
	// StandsFor is the default model, if that has yet to be downloaded and this older one serves meanwhile.
	StandsFor *Model
	folder    string // of the user's own
}

func fromCatalog(name string) *Model {
	release, ok := Find(name)
	if !ok {
		return nil
	}
	return &Model{Release: release, ID: filepath.Base(name) + "-" + release.Revision[:8]}
}

// chooseDefault keeps a user of 0.1.0 with its model until the default is there.
func chooseDefault() *Model {
	wanted, released := fromCatalog(Default), fromCatalog(Released)
	if wanted.NeedsDownload() && !released.NeedsDownload() {
		released.StandsFor = wanted
		return released
	}
	return wanted
}

// Choose returns the model that the environment asks for.
func Choose() (*Model, error) {
	name := os.Getenv(Env)
	switch m := fromCatalog(name); {
	case name == "":
		return chooseDefault(), nil
	case name == Off:
		return nil, ErrOff
	case m != nil:
		return m, nil
	}
	folder, err := filepath.Abs(name)
	if info, statErr := os.Stat(folder); err != nil || statErr != nil || !info.IsDir() {
		var names []string
		for _, release := range Catalog() {
			names = append(names, release.Name)
		}
		return nil, fmt.Errorf("%s=%s is not a folder, %s, or one of %s", Env, name, Off, strings.Join(names, ", "))
	}
	identity := folder
	for _, file := range encoder.Files() {
		if info, err := os.Stat(filepath.Join(folder, file)); err == nil {
			identity += fmt.Sprintln(file, info.Size(), info.ModTime().UnixNano())
		}
	}
	return &Model{Release: Release{Name: folder}, ID: fmt.Sprintf("folder-%016x", xxh3.HashString(identity)), folder: folder}, nil
}

// Dir is the model's directory in the cache, which all repositories share. It may not exist.
func (m *Model) Dir() (string, error) {
	models, err := home.Cache.Dir(Directory)
	return filepath.Join(models, m.ID), err
}

// Share lets another store use this one's models, so that a machine downloads each once.
func Share(store string) error {
	models, err := home.Cache.Dir(Directory)
	if err != nil {
		return err
	}
	cache := home.Cache.In(store)
	return errors.Join(os.MkdirAll(cache, 0o700), os.Symlink(models, filepath.Join(cache, Directory)))
}

// Load returns the model if it is ready to run, which takes a few milliseconds.
// It may lie in a store that is read-only.
func (m *Model) Load() (loaded *encoder.Model, err error) {
	err = fs.ErrNotExist
	for _, path := range home.Cache.FindInUse(Directory, m.ID, packedFile) {
		var data []byte
		if data, err = home.Map(path); err != nil {
			continue
		}
		if loaded, err = encoder.Load(data); err == nil {
			break
		}
	}
	return loaded, err
}

// NeedsDownload reports whether some file of the model has yet to be fetched.
func (m *Model) NeedsDownload() bool { return m.source() == "" }

// source returns the folder that has all of the model's files, or "".
func (m *Model) source() string {
	if m.folder != "" {
		return m.folder
	}
	for _, dir := range home.Cache.FindInUse(Directory, m.ID) {
		if m.IsIn(dir) {
			return dir
		}
	}
	return ""
}

// Prepare is Load, but first converts the model if need be. For a model of the
// catalog it calls fetch, which must leave checked files in dir.
func (m *Model) Prepare(fetch func(dir string) error) (*encoder.Model, error) {
	if loaded, err := m.Load(); err == nil {
		return loaded, nil
	}
	if Offline() && m.NeedsDownload() {
		return nil, ErrOffline
	}
	dir, err := m.Dir()
	if errors.Is(err, home.ErrReadOnly) && !m.NeedsDownload() {
		return m.convert(m.source(), "")
	}
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return nil, err
	}
	lock, err := home.Lock(filepath.Join(dir, "lock"))
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	if loaded, err := m.Load(); err == nil {
		return loaded, nil
	}
	source := cmp.Or(m.source(), dir)
	if source == dir {
		if err := fetch(dir); err != nil {
			return nil, err
		}
	}
	return m.convert(source, dir)
}

// convert loads the model from its own files, and keeps the result in dir, if there is one.
func (m *Model) convert(source, dir string) (*encoder.Model, error) {
	packed, err := encoder.Convert(source)
	if err != nil {
		return nil, fmt.Errorf("cannot use the model %s: %w", m.Name, err)
	}
	if dir != "" {
		if err := home.WriteFile(filepath.Join(dir, packedFile), packed); err != nil {
			return nil, err
		}
	}
	return encoder.Load(packed)
}
