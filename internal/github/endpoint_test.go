package github

import (
	"strings"
	"testing"
)

func TestWebURL(t *testing.T) {
	for api, want := range map[string]string{
		"https://api.github.com": "https://github.com", "https://api.acme.ghe.com": "https://acme.ghe.com",
		"https://git.example:8443/api/v3/": "https://git.example:8443", "http://127.0.0.1:81/api/graphql": "http://127.0.0.1:81",
	} {
		if endpoint, err := ParseEndpoint(api); err != nil || endpoint.WebURL() != want {
			t.Errorf("%s: got %s, error %v", api, endpoint.WebURL(), err)
		}
	}
}

func TestEndpoints(t *testing.T) {
	for want, spellings := range map[Endpoint]struct{ urls, hosts []string }{
		{"https://api.github.com", "https://api.github.com/graphql", "github.com"}: {
			[]string{"https://api.github.com", " https://API.github.com:443/\r\n", "https://api.github.com/graphql/", "https://github.com"},
			[]string{"github.com", "GitHub.com", "https://github.com/"}},
		{"https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql", "acme.ghe.com"}: {
			[]string{"https://api.acme.ghe.com", "https://acme.ghe.com/"}, []string{"acme.ghe.com"}},
		{"https://git.example:8443/api/v3", "https://git.example:8443/api/graphql", "git.example:8443"}: {
			[]string{"https://git.example:8443/api/v3/", "https://git.example:8443/api/graphql"}, []string{"git.example:8443"}},
		{"http://127.0.0.1:81", "http://127.0.0.1:81/graphql", "127.0.0.1"}: {urls: []string{"http://127.0.0.1:81/graphql"}},
		{"http://[::1]:81/api/v3", "http://[::1]:81/api/graphql", "::1"}:    {urls: []string{"http://[::1]:81/api/v3"}},
	} {
		for _, address := range spellings.urls {
			got, err := ParseEndpoint(address)
			equal(t, address, got, want)
			equal(t, "error", err, nil)
		}
		for _, host := range spellings.hosts {
			got, err := EndpointForHost(host)
			equal(t, host, got, want)
			equal(t, "error", err, nil)
		}
	}
}

func TestBadEndpoints(t *testing.T) {
	for address, want := range map[string]string{
		"":                              "not a URL",
		"git.example":                   "not a URL",
		"https://a:secret@git.example":  "credentials",
		"https://a:secret@git example":  "not a URL",
		"https://git.example/?t=secret": "query",
		"http://git.example/api/v3":     "use https",
		"http://127.0.0.1.example":      "use https",
		"https://github.com/acme":       "use https://api.github.com",
	} {
		_, err := ParseEndpoint(address)
		mentions(t, err, want)
		equal(t, "secret shown for "+address, err != nil && strings.Contains(err.Error(), "secret"), false)
	}
}

func TestWebHost(t *testing.T) {
	for address, want := range map[string]string{
		"https://api.github.com":          "github.com",
		"https://api.acme.ghe.com":        "acme.ghe.com",
		"https://Git.Example:8443/api/v3": "git.example",
		"https://[2001:db8::1]/api/v3":    "2001:db8::1",
		"http://127.0.0.1:81":             "",
		"http://[::1]:81":                 "",
		"http://localhost:81":             "",
	} {
		endpoint, err := ParseEndpoint(address)
		equal(t, "error", err, nil)
		equal(t, address, endpoint.WebHost(), want)
	}
}
