package web

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"greppy/index/home"
	"greppy/schema"
	"greppy/schema/limits"
	"greppy/web/browser"
	"greppy/web/daemon"
	"greppy/web/step"
)

// checkFiles reads the file that a step loads, and refuses one to be written that has no folder, before any step runs.
func checkFiles(task *browser.Task, earlier []*step.Step) (err error) {
	path := task.Flags["out"]
	if task.Verb == "session" && !task.Alone() {
		path = task.Arg(1)
		savesIt := func(s *step.Step) bool { return s.Verb == "session" && s.Arg(0) == "save" && s.Arg(1) == path }
		if task.Arg(0) == "load" && !slices.ContainsFunc(earlier, savesIt) {
			task.Login, err = readLogin(path)
			return err
		}
	}
	if path == "" || task.Verb == "screenshot" || isDir(filepath.Dir(path)) {
		return nil
	}
	return schema.Errorf(schema.ExitWebArtifact, "%s cannot be written: there is no folder %s", schema.DisplayPath(path), schema.DisplayPath(filepath.Dir(path)))
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func saveImage(path string, image []byte) (string, error) {
	if path == "" {
		dir, err := home.Cache.Dir("web", "screenshots")
		if err != nil {
			return "", err
		}
		old, _ := filepath.Glob(filepath.Join(dir, "*.png"))
		for _, name := range old[:max(0, len(old)-limits.WebScreenshots+1)] {
			_ = os.Remove(name) // one that stays is tried again next time
		}
		path = filepath.Join(dir, time.Now().UTC().Format("20060102-150405.000000")+".png")
	}
	return path, os.WriteFile(path, image, 0o666)
}

// takeDownloads moves what the browser has fetched to its place, and returns a record for each file.
// One that cannot go to --out goes to the cache, so that it is not lost.
func (ch *chain) takeDownloads(task *browser.Task, reply daemon.Reply) (saved []schema.Record, failure error) {
	out := ""
	if task.Verb != "screenshot" {
		out = task.Flags["out"]
	}
	for i, download := range slices.Concat(reply.Downloads, reply.EarlierDownloads) {
		event := &schema.WebEvent{Type: schema.TypeWebEvent, Event: "download", Text: download.URL}
		var err error
		if i < len(reply.Downloads) && out != "" && (i == 0 || isDir(out)) {
			err = copyDownload(download, out, 0o666, event)
		}
		if event.Path == "" {
			err = errors.Join(err, cacheDownload(download, event))
		}
		_ = os.Remove(download.Staged) // one that stays goes with the browser
		if err != nil {
			failure = schema.Errorf(schema.ExitWebArtifact, "cannot save the download: %w", err).Try("the same step with --out and a file that can be written")
		}
		if event.Path != "" {
			saved = append(saved, event)
		}
	}
	return saved, failure
}

func cacheDownload(download browser.Download, event *schema.WebEvent) error {
	dir, err := home.Cache.Dir("web", "downloads")
	if err != nil {
		return err
	}
	const day = 24 * time.Hour
	home.Prune(dir, func(age time.Duration, newer int64) bool {
		return age > 7*day || age > day && newer > limits.WebDownloadCache
	})
	return copyDownload(download, dir, 0o600, event)
}

// copyDownload writes to a file, or to a new file in a folder, and notes which in the event.
func copyDownload(download browser.Download, to string, mode fs.FileMode, event *schema.WebEvent) error {
	staged, err := os.Open(download.Staged)
	if err != nil {
		return err
	}
	defer staged.Close()
	var file *os.File
	if name := plainName(download.Suggested); !isDir(to) {
		file, err = os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	} else if file, err = os.OpenFile(filepath.Join(to, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); errors.Is(err, fs.ErrExist) {
		ext := filepath.Ext(name)
		name = fmt.Sprintf("%s-%.6s%s", strings.TrimSuffix(name, ext), strings.ToLower(rand.Text()), ext)
		file, err = os.OpenFile(filepath.Join(to, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	}
	if err != nil {
		return err
	}
	size, err := io.Copy(file, staged)
	if err = errors.Join(err, file.Close()); err == nil {
		event.Path, event.Bytes = file.Name(), size
	}
	return err
}

// plainName keeps of a page's name for a file what is harmless in a folder and in a shell: no path, no hidden file, no flag.
func plainName(suggested string) string {
	const longest = 50 // characters, of up to four bytes
	name := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, suggested))
	if plain := strings.TrimLeft(string(name[max(0, len(name)-longest):]), ".-_"); plain != "" {
		return plain
	}
	return "download"
}
