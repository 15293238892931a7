package speed

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"greppy/index/home"
	"greppy/web/chromium"
)

func init() {
	register(Group{"web", "the browser, on a script-rendered page of 500 rows from loopback", web})
}

const webPage = `<!doctype html><title>Rows</title><button id="idle">Idle</button><main></main><script>
document.querySelector("main").innerHTML =
  Array.from({length: 500}, (_, i) => '<p>Row ' + i + ' <a class="name" href="/' + i + '">item ' + i + '</a></p>').join("");
</script>`

func web(b *Bench) error {
	browser, err := chromium.Find()
	if err != nil {
		return Skip("%v", err)
	}
	profile, err := b.Scratch()
	if err != nil {
		return err
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, webPage) }))
	defer site.Close()
	stop := func() error {
		_, err := b.Output(b.Greppy("web", "stop"))
		return err
	}
	defer stop() //nolint:errcheck // A runtime that is left exits when its store is removed.

	// The peer has the same flags, and a new profile each time too.
	open, dump := b.Greppy("web", "open", site.URL), b.Tool(browser, append(chromium.Flags(profile, os.Geteuid() != 0), "--dump-dom", site.URL)...)
	open.Before = stop
	dump.Before = func() error { return errors.Join(stop(), os.RemoveAll(profile)) }
	extract := b.Greppy("web", "extract", "css=.name", "--fields", "text,href", "--all")
	for _, cmd := range []Cmd{dump, b.Greppy("web", "open", site.URL, "--all"), extract} {
		if out, err := b.Output(cmd); err != nil || !strings.Contains(out, "item 499") {
			return errors.Join(fmt.Errorf("%q did not print the rendered page", cmd.Args), err)
		}
	}
	warm, err := b.Compare(extract, b.Greppy("web", "observe"))
	if err != nil {
		return err
	}
	b.Figure("warm extract", Millis(warm[0].Wall), "ms", AtMost(50), "500 rows of two fields")
	b.Figure("observe, before it pages", float64(warm[1].Output), "bytes", AtMost(8<<10), "in "+FormatDuration(warm[1].Wall))
	if err := idleClick(b, site.URL); err != nil {
		return err
	}
	cold, err := b.Compare(open, dump)
	if err != nil {
		return err
	}
	b.Ratio("cold open / chromium --dump-dom", cold[0], cold[1], AtMost(1.2))
	return nil
}

// earlierEnv names another build of greppy, beside which a click is measured.
const earlierEnv = "GREPPY_BENCH_EARLIER"

// idleClick measures what waiting for an action's effects costs when there are none.
func idleClick(b *Bench, url string) error {
	clicks := []Cmd{b.Greppy("web", "click", "id=idle")}
	if earlier := os.Getenv(earlierEnv); earlier != "" {
		store, err := b.Scratch()
		if err != nil {
			return err
		}
		run := func(args ...string) Cmd { return b.Tool(earlier, args...).With(home.StoreEnv + "=" + store) }
		defer b.Output(run("web", "stop")) //nolint:errcheck // A runtime that is left exits when its store is removed.
		if _, err := b.Output(run("web", "open", url)); err != nil {
			return err
		}
		clicks = append(clicks, run("web", "click", "id=idle"))
	}
	for _, click := range clicks {
		if out, err := b.Output(click); err != nil || !strings.Contains(out, "no change") {
			return errors.Join(fmt.Errorf("%q did not report that nothing changed", click.Args), err)
		}
	}
	samples, err := b.Compare(clicks...)
	if err != nil {
		return err
	}
	b.Figure("a click that starts nothing", Millis(samples[0].Wall), "ms", Target{}, "with its report")
	if len(samples) > 1 {
		b.Ratio("that click / the earlier build's", samples[0], samples[1], AtMost(1))
	}
	return nil
}
