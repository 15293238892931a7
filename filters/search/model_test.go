package search_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"greppy/bin/greppy/greppytest"
	"greppy/index/meaning"
	"greppy/index/meaning/model"
	"greppy/index/meaning/model/modeltest"
	"greppy/schema/limits"
)

// paraphrases share no word with the definitions that answer them.
var paraphrases = map[string]string{
	"restrict a value to a range":            "clamp",
	"put the elements in random order":       "shuffle",
	"erase a folder and everything under it": "remove_tree",
}

func library() map[string]string {
	files := map[string]string{
		"num/num.go": "package num\n\nfunc clamp(x, lower, upper int) int {\n\tif x < lower {\n\t\treturn lower\n\t}\n\treturn min(x, upper)\n}\n",
		"deck.js":    "function shuffle(cards) {\n  for (let i = cards.length; i > 0; i--) swap(cards, i, pick(i));\n}\n",
		"disk.py":    "def remove_tree(directory):\n    for child in directory.iterdir():\n        child.unlink()\n    directory.rmdir()\n",
	}
	for name := range strings.FieldsSeq(`send_mail open_socket parse_date hash_password render_page log_warning load_plugin start_timer
		sign_token read_header join_thread flush_cache draw_button split_lines encode_json query_database close_window spawn_worker`) {
		files["app.py"] += fmt.Sprintf("def %s(context):\n    return context.%[1]s()\n\n\n", name)
	}
	return files
}

// A hub serves the real model, and can be made to misbehave with its weights.
type hub struct {
	*httptest.Server
	weights atomic.Pointer[http.HandlerFunc]
}

func newHub(t *testing.T) *hub {
	release, _ := model.Find(model.Default)
	files := http.StripPrefix("/"+release.Name+"/resolve/"+release.Revision, http.FileServer(http.Dir(modeltest.Folder(t, model.Default))))
	h := new(hub)
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if handler := h.weights.Load(); handler != nil && strings.HasSuffix(r.URL.Path, ".safetensors") {
			(*handler)(w, r)
		} else {
			files.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(h.Close)
	greppytest.Binary(t, "greppy-model")
	return h
}

func (h *hub) misbehave(handler http.HandlerFunc) { h.weights.Store(&handler) }

func expect(t *testing.T, got greppytest.Result, code int, stdout, stderr string) {
	t.Helper()
	printed := strings.Contains(got.Stdout, stdout) && strings.Contains(got.Stderr, stderr)
	unwantedNotice := stderr == "" && got.Stderr != ""
	if got.Code != code || !printed || unwantedNotice {
		t.Fatalf("want exit %d, %q on stdout and %q on stderr; got exit %d\n%s%s", code, stdout, stderr, got.Code, got.Stdout, got.Stderr)
	}
}

func expectParaphrases(t *testing.T, r *greppytest.Repo, flags ...string) {
	t.Helper()
	for question, name := range paraphrases {
		expect(t, r.Run(append([]string{"search", question, "--limit", "1"}, flags...)...), 0, "  "+name, "")
	}
}

// settle waits for the background job to end, and returns the status.
func settle(r *greppytest.Repo) greppytest.Result {
	for {
		if status := r.Run("index", "status"); !strings.Contains(status.Stdout, "building") {
			return status
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func only(t *testing.T, pattern string) string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) != 1 {
		t.Fatalf("%s matches %q", pattern, paths)
	}
	return paths[0]
}

func size(t *testing.T, path string) int64 {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return info.Size()
}

// TestTheModelsLife is one story, as converting the model takes a second each time.
func TestTheModelsLife(t *testing.T) {
	h, r := newHub(t), greppytest.New(t, library())
	r.Env = append(r.Env, "HF_HUB_OFFLINE=0", "GREPPY_WAIT=", "HF_ENDPOINT="+strings.Replace(h.URL, "//", "//user:secret@", 1))
	step := func(name string, run func(t *testing.T)) {
		if !t.Run(name, run) {
			t.FailNow()
		}
	}
	vectors := func(t *testing.T) string { return only(t, r.Store+"/cache/roots/repo-*/meaning/*.vectors") }

	step("a dead connection", func(t *testing.T) {
		h.misbehave(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		expect(t, r.Run("search", "send mail"), 0, "send_mail", "searched by words alone: ")
		expect(t, settle(r), 0, "cannot download "+model.Default, "")
		got := r.Run("search", "send mail")
		expect(t, got, 0, "send_mail", "cannot download "+model.Default+" from 127.0.0.1")
		if strings.Contains(got.Stderr, "secret") || strings.Count(got.Stderr, "\n") != 1 {
			t.Fatal(got.Stderr)
		}
	})
	step("cut off", func(t *testing.T) {
		h.misbehave(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000")
			_, _ = w.Write(make([]byte, 500))
		})
		expect(t, r.Run("search", "send mail", "--wait"), 0, "send_mail", "model.safetensors: cut off after 500 of")
	})
	step("wrong checksum", func(t *testing.T) {
		h.misbehave(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("other bytes")) })
		expect(t, r.Run("index"), 73, "meaning  absent", "model.safetensors: wrong checksum")
	})
	step("first use", func(t *testing.T) {
		h.weights.Store(nil)
		expect(t, r.Run("index"), 0, "meaning  ready", "downloading the model "+model.Default+" (99 MB, once) from 127.0.0.1")
		r.Env = append(r.Env, "HF_HUB_OFFLINE=1")
		expectParaphrases(t, r)
		expect(t, r.Run("plus", "restrict a value to a range", "--limit", "1"), 0, "clamp", "")
		expect(t, r.Run("search", "recipe for banana bread"), 1, "no match", "")
		expect(t, r.Run("search", strings.Repeat("send mail ", limits.QueryBytes/10)), 0, "send_mail", "")
	})
	step("an edit embeds only what is new, at once", func(t *testing.T) {
		before, original := size(t, vectors(t)), r.Read("app.py")
		r.Write("app.py", "\n\n"+strings.Replace(original, "context.send_mail()", "smtp.deliver(context.letter)", 1))
		expect(t, r.Run("search", "send mail"), 0, "app.py:3  send_mail", "")
		r.Write("app.py", original)
		expect(t, r.Run("search", "send mail"), 0, "app.py:1  send_mail", "")
		if grown := size(t, vectors(t)) - before; grown != 16+384 {
			t.Fatalf("the vectors grew by %d bytes, not by one record", grown)
		}
	})
	step("a second worktree", func(t *testing.T) {
		expect(t, r.Shell("git add -A && git commit -qm start && git worktree add -q ../second"), 0, "", "")
		expect(t, r.Run("index", "--root", "../second"), 0, "meaning  ready", "")
		expectParaphrases(t, r, "--root", "../second")
	})
	step("an interrupted job is resumed in the background", func(t *testing.T) {
		// The second worktree's would be copied.
		for _, path := range []string{vectors(t), only(t, r.Store+"/cache/roots/second-*/meaning/*.vectors")} {
			if err := os.Truncate(path, 1000); err != nil {
				t.Fatal(err)
			}
		}
		expect(t, r.Run("index", "status"), 0, "meaning  partial", "")
		expect(t, r.Run("search", "send mail"), 0, "send_mail", "embedding in the background, about ")
		expect(t, settle(r), 0, "meaning  ready", "")
		expectParaphrases(t, r)
	})
	step("damage is repaired without the network", func(t *testing.T) {
		paths, _ := filepath.Glob(r.Store + "/cache/roots/repo-*/meaning/*")
		for _, path := range append(paths, only(t, r.Store+"/cache/models/*/packed")) {
			data, err := os.ReadFile(path)
			if err == nil {
				data[len(data)/2] ^= 1
				err = os.WriteFile(path, data, 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		expectParaphrases(t, r, "--wait")
	})
	step("a tree that is too large", func(t *testing.T) {
		r.Write("steps.py", "def halve(number):\n    return number / 2\n")
		expect(t, r.Shell(meaning.MinutesEnv+"=0 greppy index"), 0, "so each search embeds its candidates", "")
		before := size(t, vectors(t))
		expect(t, r.Shell(meaning.MinutesEnv+"=0 greppy search 'halve a number' --limit 1"), 0, "halve", "")
		if size(t, vectors(t)) == before {
			t.Fatal("the search kept no vector")
		}
	})
	step("a model in a folder", func(t *testing.T) {
		folder := modeltest.Folder(t, model.Default)
		r.Env = append(r.Env, model.Env+"="+folder)
		expectParaphrases(t, r, "--wait")
		expect(t, r.Run("index", "status"), 0, "vectors from "+folder, "")
	})
}

func TestNoNetwork(t *testing.T) {
	greppytest.Binary(t, "greppy-model")
	r := greppytest.New(t, library())
	r.Env = append(r.Env, "HF_HUB_OFFLINE=0", "HF_ENDPOINT="+greppytest.RefusingURL(t))
	expect(t, r.Run("search", "send mail"), 0, "send_mail", "searched by words alone: cannot download "+model.Default)
}

func TestTheReleasedModelServesUntilTheDefaultIsThere(t *testing.T) {
	h, r := newHub(t), greppytest.New(t, library())
	release, _ := model.Find(model.Released)
	// As 0.1.0 leaves it, but for the converted weights, which are of another version.
	dir := filepath.Join(r.Store, "cache", model.Directory, filepath.Base(release.Name)+"-"+release.Revision[:8])
	if err := os.CopyFS(dir, os.DirFS(modeltest.Folder(t, model.Released))); err != nil {
		t.Fatal(err)
	}
	r.Env = append(r.Env, "HF_HUB_OFFLINE=0", "GREPPY_WAIT=", "HF_ENDPOINT="+greppytest.RefusingURL(t))
	expect(t, r.Run("index"), 0, "vectors from "+model.Released, "downloading the model "+model.Default)
	expectParaphrases(t, r)
	expectParaphrases(t, r, "--wait")

	r.Env = append(r.Env, "HF_ENDPOINT="+h.URL)
	if err := os.Chtimes(only(t, r.Store+"/cache/models/*/tried"), time.Time{}, time.Now().Add(-limits.UpgradeRetry)); err != nil {
		t.Fatal(err)
	}
	expect(t, r.Run("search", "send mail"), 0, "send_mail", "")
	for began := time.Now(); strings.Contains(r.Run("index", "status").Stdout, model.Released); time.Sleep(100 * time.Millisecond) {
		if time.Since(began) > 2*time.Minute {
			t.Fatal("the default model does not come")
		}
	}
	expect(t, r.Run("index"), 0, "vectors from "+model.Default, "")
}
