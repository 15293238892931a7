package java

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/zeebo/xxh3"

	"greppy/index/home"
	"greppy/index/resolve/installed"
	"greppy/schema/limits"
)

func findJDKSource() string {
	jdk := os.Getenv("JAVA_HOME")
	if program, err := exec.LookPath("javac"); jdk == "" && err == nil {
		program, _ = filepath.EvalSymlinks(program)
		jdk = filepath.Join(program, "../..")
	}
	for _, below := range []string{"lib/src.zip", "src.zip"} {
		if _, err := os.Stat(filepath.Join(jdk, below)); err == nil && jdk != "" {
			return filepath.Join(jdk, below)
		}
	}
	return ""
}

// entries lists an archive's files by their paths below the source root. The archive stays open until the process ends.
func (p *installedPackages) entries(archive string) map[string]*zip.File {
	entries, known := p.archives[archive]
	if known {
		return entries
	}
	if reader, err := zip.OpenReader(archive); err == nil {
		entries = make(map[string]*zip.File, len(reader.File))
		for _, entry := range reader.File {
			name := entry.Name
			if module, rest, _ := strings.Cut(name, "/"); strings.Contains(module, ".") { // as in java.base/java/util/List.java
				name = rest
			}
			entries[name] = entry
		}
	}
	p.archives[archive] = entries
	return entries
}

// unpack copies a source file into the cache, so that it has a path that every verb can read. It returns "" if the archive lacks it.
func (p *installedPackages) unpack(archive, name string) string {
	entry := p.entries(archive)[name]
	if entry == nil || entry.UncompressedSize64 > limits.UnindexedBytes || !filepath.IsLocal(name) {
		return ""
	}
	// A snapshot's jar changes under one name, and so the checksum is in the path.
	key := fmt.Sprintf("%s-%08x", strings.TrimSuffix(filepath.Base(archive), filepath.Ext(archive)), uint32(xxh3.HashString(archive))^entry.CRC32)
	dir, err := home.Cache.Dir("sources", key, filepath.Dir(name))
	path := filepath.Join(installed.Dir(dir), filepath.Base(name))
	if _, absent := os.Stat(path); err == nil && absent != nil {
		err = copyEntry(entry, path)
	}
	if err != nil {
		p.files.Note(installed.Missing{Problem: "its source could not be unpacked: " + err.Error(), Command: "greppy doctor"})
		return ""
	}
	return path
}

func copyEntry(entry *zip.File, path string) error {
	reader, err := entry.Open()
	if err != nil {
		return err
	}
	defer reader.Close()
	text, err := io.ReadAll(reader)
	if err != nil {
		return err
	}
	return home.WriteFile(path, text)
}
