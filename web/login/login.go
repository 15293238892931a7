// Package login is the file of `web session save` and `load`: the cookies and local storage that keep a user signed in.
//
// It is Playwright's storage state, with two more fields. A file without them is read as version 1.
//
//	{
//	  "format": "greppy-web-session",
//	  "version": 1,
//	  "cookies": [{"name", "value", "domain", "path", "expires", "httpOnly", "secure", "sameSite", "partitionKey"}],
//	  "origins": [{"origin": "https://host:port", "localStorage": [{"name", "value"}]}]
//	}
//
// A domain with a leading dot includes its subdomains. expires is in seconds since 1970, or -1 for a cookie that
// ends with the browser. Unknown fields are passed over; the version rises only if that would misread a file.
// No error quotes the file.
package login

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"greppy/index/bom"
	"greppy/schema"
	"greppy/web/policy"
)

const (
	format  = "greppy-web-session"
	version = 1
)

// A State is the content of the file.
type State struct {
	Format  string   `json:"format"`
	Version int      `json:"version"`
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Attributes are what the file and the browser write in the same way about a cookie.
type Attributes struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	URL      string  `json:"url,omitempty"` // in place of the domain and path
	Domain   string  `json:"domain,omitempty"`
	Path     string  `json:"path,omitempty"`
	Expires  float64 `json:"expires,omitempty"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
}

// A Cookie with a PartitionKey is sent only under that top-level site.
type Cookie struct {
	Attributes
	PartitionKey      string `json:"partitionKey,omitempty"`
	CrossSiteAncestor *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

// An Origin is the local storage of one scheme, host and port.
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	// IndexedDB is what Playwright can also save. It is not loaded.
	IndexedDB []struct{} `json:"indexedDB,omitempty"`
}

// An Item is an entry of local storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// New returns an empty state of the current version.
func New() *State {
	return &State{Format: format, Version: version, Cookies: []Cookie{}, Origins: []Origin{}}
}

// Encode returns the file's bytes.
func (s *State) Encode() ([]byte, error) {
	data, err := json.MarshalIndent(s, "", "  ")
	return append(data, '\n'), err
}

// Decode reads a file of greppy's or of Playwright's.
func Decode(data []byte) (*State, error) {
	s := new(State)
	err := json.Unmarshal(bom.Text(data), s)
	switch {
	case s.Format == format && s.Version > version:
		return nil, fmt.Errorf("it is of version %d, and this greppy reads version %d", s.Version, version)
	case err != nil, s.Cookies == nil && s.Origins == nil:
		return nil, errors.New("it is neither a saved session nor a storage state of Playwright")
	}
	for i, cookie := range s.Cookies {
		if cookie.Domain == "" && cookie.URL == "" {
			return nil, fmt.Errorf("its cookie %d has no domain", i+1)
		}
	}
	for i, origin := range s.Origins {
		if policy.Endpoint(origin.Origin) == "" {
			return nil, fmt.Errorf("its origin %d is not an http or https URL", i+1)
		}
	}
	return s, nil
}

// DropExpired removes the cookies whose time has passed, and returns how many.
func (s *State) DropExpired(now time.Time) int {
	before := len(s.Cookies)
	s.Cookies = slices.DeleteFunc(s.Cookies, func(c Cookie) bool { return c.Expires > 0 && c.Expires < float64(now.Unix()) })
	return before - len(s.Cookies)
}

// Summary counts what the state holds.
func (s *State) Summary() string {
	items := 0
	for _, origin := range s.Origins {
		items += len(origin.LocalStorage)
	}
	return schema.Count(len(s.Cookies), "cookie") + " and " + schema.Count(items, "item") + " of local storage"
}
