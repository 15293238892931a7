// Package search asks a search engine: DuckDuckGo's HTML page, or a SearXNG
// instance's JSON API. An answer that is neither results nor the engine's own
// "no results" is an error, so that a block is never taken for an empty answer.
package search

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"greppy/schema"
	"greppy/web/plain"
	"greppy/web/policy"
)

// Env names the variable that holds a SearXNG instance's URL.
const Env = "GREPPY_WEB_SEARCH_URL"

// An Engine is a place to search and the way to read its answer.
type Engine struct {
	name  string
	url   string
	extra url.Values
	parse func(*plain.Response) ([]*schema.WebResult, error)
}

// Choose returns the SearXNG instance at a URL, or DuckDuckGo if that is empty.
func Choose(instance string) (Engine, error) {
	if instance == "" {
		return duckDuckGo("https://html.duckduckgo.com/html/"), nil
	}
	u, err := policy.ParseURL(instance)
	if err != nil {
		return Engine{}, schema.Errorf(schema.ExitUsage, "%s: %w", Env, err)
	}
	extra := u.Query()
	extra.Set("format", "json")
	u.Path, u.RawQuery, u.Fragment = strings.TrimSuffix(strings.TrimSuffix(u.Path, "/"), "/search")+"/search", "", ""
	return Engine{"SearXNG", u.String(), extra, parseSearXNG}, nil
}

func duckDuckGo(address string) Engine {
	return Engine{"DuckDuckGo", address, url.Values{}, parseDuckDuckGo}
}

// Search returns the first page of results, best first.
func (e Engine) Search(ctx context.Context, guard *policy.Guard, words string) ([]*schema.WebResult, error) {
	e.extra.Set("q", words)
	var found []*schema.WebResult
	response, err := plain.Get(ctx, guard, e.url+"?"+e.extra.Encode(), policy.Local)
	if err == nil {
		found, err = e.parse(response)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.name, err)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(r *schema.WebResult) bool {
		repeated := seen[r.URL]
		seen[r.URL] = true
		return repeated || policy.Endpoint(r.URL) == ""
	}), nil
}

func result(title, link, snippet string) *schema.WebResult {
	return &schema.WebResult{Type: schema.TypeWebResult, Title: schema.Squeeze(title), URL: link, Snippet: schema.Squeeze(snippet)}
}

func blocked(how string, args ...any) error {
	return schema.Errorf(schema.ExitWebLimit, "the search was blocked: "+how, args...).Try("again later, or set %s to a SearXNG instance of your own", Env)
}

func unreadable(response *plain.Response) error {
	return schema.Errorf(schema.ExitWebEngine, "the answer (HTTP %d) is not a list of results; it may be a block page", response.Status)
}

func parseDuckDuckGo(response *plain.Response) (results []*schema.WebResult, err error) {
	doc, err := html.Parse(strings.NewReader(response.Body))
	if err != nil {
		return nil, unreadable(response)
	}
	first := func(root *html.Node, selector string) *html.Node {
		return cascadia.MustCompile(selector).MatchFirst(root)
	}
	// It answers a client that it takes for a robot with 202 and a puzzle.
	if slices.Contains([]int{http.StatusAccepted, http.StatusForbidden, http.StatusTeapot, http.StatusTooManyRequests}, response.Status) ||
		first(doc, `#challenge-form, [class*="anomaly-modal"]`) != nil {
		return nil, blocked("it sent a block page (HTTP %d)", response.Status)
	}
	for _, hit := range cascadia.MustCompile(".result:not(.result--ad)").MatchAll(doc) {
		link, snippet := first(hit, "a.result__a"), ""
		if link == nil {
			continue
		}
		if node := first(hit, ".result__snippet"); node != nil {
			snippet = dom.TextContent(node)
		}
		// A link may go through the engine's own redirector, which names the target in uddg.
		target := dom.GetAttribute(link, "href")
		if u, err := url.Parse(target); err == nil && u.Path == "/l/" && u.Query().Has("uddg") {
			target = u.Query().Get("uddg")
		}
		results = append(results, result(dom.TextContent(link), target, snippet))
	}
	if len(results) == 0 && first(doc, ".no-results, .result--no-result") == nil {
		return nil, unreadable(response)
	}
	return results, nil
}

func parseSearXNG(response *plain.Response) (results []*schema.WebResult, err error) {
	switch response.Status {
	case http.StatusForbidden:
		return nil, blocked("HTTP 403; the instance must have json under search.formats in its settings.yml")
	case http.StatusTooManyRequests:
		return nil, blocked("HTTP 429, from the instance's limiter")
	}
	var answer struct {
		Results      []struct{ Title, URL, Content string }
		Unresponsive []json.RawMessage `json:"unresponsive_engines"`
	}
	if json.Unmarshal([]byte(response.Body), &answer) != nil || answer.Results == nil {
		return nil, unreadable(response)
	}
	if len(answer.Results) == 0 && len(answer.Unresponsive) > 0 {
		return nil, blocked("%s behind it refused or failed, and no other had results", schema.Count(len(answer.Unresponsive), "engine"))
	}
	for _, hit := range answer.Results {
		results = append(results, result(hit.Title, hit.URL, hit.Content))
	}
	return results, nil
}
