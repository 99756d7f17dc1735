package github

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

const (
	dotCom       = "github.com"
	tenantSuffix = ".ghe.com"
	serverRoot   = "/api/v3"
)

// Endpoint is the address of one GitHub installation.
type Endpoint struct {
	// REST is the API's root, without a trailing slash.
	REST    string
	GraphQL string
	// Host is the web host that identifies the installation. A loopback
	// address has no port here, since it changes from run to run.
	Host string
}

// ParseEndpoint reads a REST root, or the GraphQL or web address pasted in its place.
func ParseEndpoint(apiURL string) (Endpoint, error) {
	u, err := parseAddress(apiURL)
	if err != nil {
		return Endpoint{}, err
	}
	path := strings.TrimRight(u.EscapedPath(), "/")
	if prefix, ok := strings.CutSuffix(path, "/api/graphql"); ok {
		path = prefix + serverRoot
	}
	path = strings.TrimSuffix(path, "/graphql")

	host := canonicalHost(u)
	if web, ok := cloudHost(host); ok {
		root := "https://api." + web
		if path != "" && path != serverRoot {
			return Endpoint{}, fmt.Errorf("the API address of %s has no path: use %s", web, root)
		}
		return Endpoint{REST: root, GraphQL: root + "/graphql", Host: web}, nil
	}

	root := u.Scheme + "://" + host + path
	endpoint := Endpoint{REST: root, GraphQL: root + "/graphql", Host: host}
	if prefix, ok := strings.CutSuffix(root, serverRoot); ok {
		endpoint.GraphQL = prefix + "/api/graphql"
	}
	if isLoopback(u) {
		endpoint.Host = strings.ToLower(u.Hostname())
	}
	return endpoint, nil
}

// EndpointForHost returns the API of a web host, as GH_HOST names it.
func EndpointForHost(ghHost string) (Endpoint, error) {
	address := strings.TrimSpace(ghHost)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := parseAddress(address)
	if err != nil {
		return Endpoint{}, err
	}
	if strings.Trim(u.Path, "/") == "" {
		u.Path = serverRoot
	}
	return ParseEndpoint(u.String())
}

// WebURL returns the root of the pages that people visit, such as https://github.com.
func (e Endpoint) WebURL() string {
	if web, ok := cloudHost(e.Host); ok {
		return "https://" + web
	}
	return strings.TrimSuffix(e.REST, serverRoot)
}

// parseAddress never quotes the address in an error: it may hold a secret.
func parseAddress(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	switch {
	case err != nil || u.Hostname() == "" || (u.Scheme != "https" && u.Scheme != "http"):
		return nil, errors.New("the API address is not a URL such as https://api.github.com or https://HOST/api/v3")
	case u.User != nil:
		return nil, errors.New("the API address holds credentials: remove them, and put the token in GH_TOKEN")
	case u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("the API address has a query or fragment: remove everything from the ? or #")
	case u.Scheme == "http" && !isLoopback(u):
		return nil, fmt.Errorf("plain http would expose the token on the way to %s: use https", u.Hostname())
	}
	return u, nil
}

// cloudHost returns the web host of an installation that GitHub runs itself.
func cloudHost(host string) (web string, ok bool) {
	if host == dotCom || host == "www."+dotCom || host == "api."+dotCom {
		return dotCom, true
	}
	if tenant, ok := strings.CutSuffix(host, tenantSuffix); ok {
		return strings.TrimPrefix(tenant, "api.") + tenantSuffix, true
	}
	return "", false
}

func canonicalHost(u *url.URL) string {
	defaultPort := ":443"
	if u.Scheme == "http" {
		defaultPort = ":80"
	}
	return strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

func isLoopback(u *url.URL) bool {
	address, err := netip.ParseAddr(u.Hostname())
	return strings.EqualFold(u.Hostname(), "localhost") || (err == nil && address.IsLoopback())
}

func (e Endpoint) isEnterpriseServer() bool { return strings.HasSuffix(e.REST, serverRoot) }

// resolve turns a path or an absolute URL into an address that may be sent the token.
func (e Endpoint) resolve(pathOrURL string) (*url.URL, error) {
	root, err := url.Parse(e.REST)
	if err != nil {
		return nil, fmt.Errorf("read the API address: %w", err)
	}
	u, err := url.Parse(pathOrURL)
	if err == nil && !u.IsAbs() {
		u, err = url.Parse(e.REST + "/" + strings.TrimLeft(pathOrURL, "/"))
	}
	if err != nil {
		return nil, fmt.Errorf("read the request's address: %w", err)
	}
	if u.Scheme != root.Scheme || canonicalHost(u) != canonicalHost(root) || u.User != nil {
		return nil, fmt.Errorf("not following a link to %q: the token is only for %s; check --api-url",
			u.Scheme+"://"+u.Host, e.REST)
	}
	return u, nil
}

// WebHost is the host of the installation's pages, or "" for a loopback address, which may be a proxy for any host.
func (e Endpoint) WebHost() string {
	if root, err := url.Parse(e.REST); err != nil || isLoopback(root) {
		return ""
	}
	return (&url.URL{Host: e.Host}).Hostname()
}
