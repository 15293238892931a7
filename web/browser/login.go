package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"

	"greppy/schema"
	"greppy/web/login"
	"greppy/web/policy"
)

// A cookie is in the browser's form.
type cookie struct {
	login.Attributes
	PartitionKey *proto.NetworkCookiePartitionKey `json:"partitionKey,omitempty"`
}

// cookieJar calls Storage.getCookies or Storage.setCookies. rod's own types would lose attributes.
func (s *Session) cookieJar(ctx context.Context, method string, cookies any) ([]byte, error) {
	params := map[string]any{"browserContextId": s.context}
	if cookies != nil {
		params["cookies"] = cookies
	}
	return s.browser.client(ctx, "").Call(ctx, "", "Storage."+method, params)
}

// keepLogin is session save and session load. The command reads and writes the file.
func (r *run) keepLogin() error {
	if r.Arg(0) == "load" {
		return r.loadLogin(r.Login)
	}
	s, state, withheld := r.session, login.New(), 0
	holdsSecret := func(name, value string) bool {
		holds := s.secrets.occurIn(name) || s.secrets.occurIn(value)
		if holds {
			withheld++
		}
		return holds
	}
	answer, err := s.cookieJar(r.ctx, "getCookies", nil)
	if err != nil {
		return err
	}
	var jar struct{ Cookies []cookie }
	if err := json.Unmarshal(answer, &jar); err != nil {
		return err
	}
	for _, c := range jar.Cookies {
		saved := login.Cookie{Attributes: c.Attributes}
		if key := c.PartitionKey; key != nil {
			saved.PartitionKey, saved.CrossSiteAncestor = key.TopLevelSite, &key.HasCrossSiteAncestor
		}
		if !holdsSecret(c.Name, c.Value) {
			state.Cookies = append(state.Cookies, saved)
		}
	}
	var origins []string
	s.browser.locked(func() { origins = slices.Sorted(maps.Keys(s.origins)) })
	err = s.atOrigins(r.ctx, origins, func(t *tab, i int) error {
		var items []login.Item
		err := t.call(r.ctx, t.mainFrame(), &items, "readStorage")
		if items = slices.DeleteFunc(items, func(item login.Item) bool { return holdsSecret(item.Name, item.Value) }); len(items) > 0 {
			state.Origins = append(state.Origins, login.Origin{Origin: origins[i], LocalStorage: items})
		}
		return err
	})
	if err != nil {
		return err
	}
	note := ""
	if withheld > 0 {
		note = fmt.Sprintf(" (not %d more, which hold a secret of --from-env or --value-stdin)", withheld)
	}
	if len(state.Cookies)+len(state.Origins) == 0 {
		return schema.Errorf(schema.ExitWebSession, "this session has no cookies or local storage to save%s; the file is left as it was", note).Try("greppy web session list")
	}
	r.say("saved " + state.Summary() + note + " in")
	r.LoginFile, err = state.Encode()
	return err
}

func (r *run) loadLogin(state *login.State) error {
	s, note := r.session, ""
	if expired := state.DropExpired(time.Now()); expired > 0 {
		note = " (" + schema.Count(expired, "cookie") + " had expired)"
	}
	cookies := make([]cookie, len(state.Cookies))
	for i, c := range state.Cookies {
		cookies[i].Attributes = c.Attributes
		if c.PartitionKey != "" {
			cookies[i].PartitionKey = &proto.NetworkCookiePartitionKey{TopLevelSite: c.PartitionKey, HasCrossSiteAncestor: c.CrossSiteAncestor == nil || *c.CrossSiteAncestor}
		}
	}
	_, err := s.cookieJar(r.ctx, "setCookies", cookies)
	if errors.As(err, new(*cdp.Error)) {
		return schema.Errorf(schema.ExitWebArtifact, "the browser refuses one of the file's cookies as invalid, and nothing was loaded")
	} else if err != nil {
		return err
	}
	var origins []string
	for _, origin := range state.Origins {
		origins = append(origins, originOf(origin.Origin))
	}
	err = s.atOrigins(r.ctx, origins, func(t *tab, i int) error {
		fits := false
		err := t.call(r.ctx, t.mainFrame(), &fits, "writeStorage", append([]login.Item{}, state.Origins[i].LocalStorage...))
		if err == nil && !fits {
			return schema.Errorf(schema.ExitWebLimit, "the local storage of the file's origin %d is more than the browser takes", i+1)
		}
		return err
	})
	if err != nil {
		return err
	}
	if slices.ContainsFunc(state.Origins, func(o login.Origin) bool { return len(o.IndexedDB) > 0 }) {
		note += " (not its IndexedDB)"
	}
	r.say("loaded " + state.Summary() + note + " from")
	return nil
}

// originOf returns the scheme, host and port of an http or https URL, and "" for any other.
func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || policy.Endpoint(address) == "" {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// atOrigins shows an empty page of each origin in a tab of its own, which is the only way to its storage. No server is asked.
func (s *Session) atOrigins(ctx context.Context, origins []string, visit func(t *tab, i int) error) error {
	if len(origins) == 0 {
		return nil
	}
	t, err := s.newTab(ctx)
	if err != nil {
		return err
	}
	defer t.locked(t.close)
	t.locked(func() { t.offline = true })
	if err := (proto.NetworkSetBypassServiceWorker{Bypass: true}).Call(t.client(ctx)); err != nil {
		return err
	}
	for i, origin := range origins {
		before := t.mainFrame()
		reply, err := proto.PageNavigate{URL: origin}.Call(t.client(ctx))
		if err != nil {
			return err
		}
		if reply.ErrorText != "" {
			return fmt.Errorf("the storage of origin %d cannot be reached: %s", i+1, reply.ErrorText)
		}
		if err := s.browser.until(ctx, func() bool { return t.frames[0] != before }); err != nil {
			return err
		}
		if err := visit(t, i); err != nil {
			return err
		}
	}
	return nil
}
