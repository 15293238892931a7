package policy

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"testing"
	"time"
)

// The rules are tested as functions: nothing here connects to an address that it names.

func TestClassify(t *testing.T) {
	for want, addrs := range map[Zone][]string{
		Public: {"192.0.2.1", "172.32.0.1", "100.128.0.1", "2001:db8::1", "::ffff:192.0.2.1", "64:ff9b::c000:201"},
		Local: {"127.0.0.1", "127.9.9.9", "::1", "10.0.0.1", "172.16.0.1", "192.168.1.1", "0.0.0.0", "::", "100.64.0.1",
			"fd00::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:c0a8:101::"},
		Forbidden: {"169.254.169.254", "169.254.0.1", "fe80::1", "fe80::1%eth0", "::ffff:169.254.169.254",
			"64:ff9b::a9fe:a9fe", "224.0.0.1", "ff02::1", "fd00:ec2::254", "100.100.100.200"},
	} {
		for _, addr := range addrs {
			if got := Classify(netip.MustParseAddr(addr)); got != want {
				t.Errorf("%s is in zone %d, want %d", addr, got, want)
			}
		}
	}
}

func TestParseURL(t *testing.T) {
	for text, want := range map[string]string{
		"example.test/a?b=c:d": "https://example.test/a?b=c:d",
		"localhost:3000/x":     "http://localhost:3000/x",
		"localhost":            "http://localhost",
		"[::1]:80":             "http://[::1]:80",
		"HTTP://example.test":  "http://example.test",
		"file:///etc/hosts":    "refused",
		" FILE:/etc/hosts":     "refused",
		"view-source:file:///": "refused",
		"javascript:alert(1)":  "refused",
		"chrome://settings":    "refused",
		"data:text/html,a":     "refused",
		"/etc/hosts":           "invalid",
		"./index.html":         "invalid",
		"two words":            "invalid",
		"":                     "invalid",
	} {
		got := "invalid"
		var refusal *Refusal
		if u, err := ParseURL(text); err == nil {
			got = u.String()
		} else if errors.As(err, &refusal) {
			got = "refused"
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func guardWith(names map[string][]string) *Guard {
	g := NewGuard()
	g.lookup = func(_ context.Context, host string) (addrs []netip.Addr, err error) {
		for _, addr := range names[host] {
			addrs = append(addrs, netip.MustParseAddr(addr))
		}
		if addrs == nil {
			err = errors.New("no such host")
		}
		return addrs, err
	}
	return g
}

func TestCheck(t *testing.T) {
	g := guardWith(map[string][]string{
		"site.test": {"192.0.2.1"}, "intranet.test": {"10.0.0.1"}, "wiki.test": {"10.0.0.2"}, "metadata.test": {"169.254.169.254"},
	})
	g.TreatAsPublic("wiki.test, 127.0.0.1:81,metadata.test")
	for target, want := range map[string][2]bool{ // allowed from Public, from Local
		"https://site.test/100%":           {true, true},
		"http://wiki.test/":                {true, true},
		"http://127.0.0.1:81/":             {true, true},
		"http://127.0.0.1:82/":             {false, true},
		"http://intranet.test/":            {false, true},
		"http://app.LOCALHOST./":           {false, true},
		"http://site.test@[::1]/":          {false, true},
		"http://169.254.169.254/":          {false, false},
		"http://[::ffff:a9fe:a9fe]/latest": {false, false},
		"http://metadata.test/":            {false, false},
		"file://site.test/etc/hosts":       {false, false},
	} {
		for from, allowed := range want {
			if _, err := g.Check(t.Context(), Zone(from), target); (err == nil) != allowed {
				t.Errorf("%s from zone %d: %v", target, from, err)
			}
		}
	}
}

func TestANameKeepsItsZone(t *testing.T) {
	names := map[string][]string{"site.test": {"127.0.0.1", "192.0.2.1"}}
	g := guardWith(names)
	if got, _ := g.resolve(t.Context(), "site.test"); got.zone != Public || len(got.addrs) != 1 || got.addrs[0].IsLoopback() {
		t.Fatalf("a name with both kinds of address gave %+v", got)
	}
	names["site.test"] = []string{"127.0.0.1"}
	g.hosts["site.test"] = resolved{zone: Public, at: time.Now().Add(-2 * lookupLife)}
	if got, _ := g.resolve(t.Context(), "site.test"); got.zone != Public || len(got.addrs) != 0 {
		t.Fatalf("a name that moved to loopback gave %+v", got)
	}
}

func TestDialNeedsACheck(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	g := NewGuard()
	var refusal *Refusal
	if _, err := g.Dial(t.Context(), Endpoint(server.URL)); !errors.As(err, &refusal) {
		t.Fatalf("before Check: %v", err)
	}
	if _, err := g.Check(t.Context(), Local, server.URL); err != nil {
		t.Fatal(err)
	}
	conn, err := g.Dial(t.Context(), Endpoint(server.URL))
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
}

func TestTunnel(t *testing.T) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic dTpw" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		conn, in, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		line, _ := in.ReadString('\n')
		_, _ = io.WriteString(conn, r.Method+" "+r.Host+" "+line)
	}))
	defer proxy.Close()
	via, _ := url.Parse(proxy.URL)
	if _, err := tunnel(t.Context(), via, "site.test:443"); err == nil {
		t.Error("a refusal by the proxy passed for a connection")
	}
	via.User = url.UserPassword("u", "p")
	conn, err := tunnel(t.Context(), via, "site.test:443")
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_, _ = io.WriteString(conn, "hello\n")
	if got, _ := io.ReadAll(conn); string(got) != "CONNECT site.test:443 hello\n" {
		t.Errorf("got %q", got)
	}
}
