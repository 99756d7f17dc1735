package api

import (
	"net/http"
	"strings"
	"testing"
)

func TestSearchAndThread(t *testing.T) {
	api := smallAPI(t)
	first := get(t, api, searchAPI+"?q=CRASH&limit=1")
	if header := first.Header(); header.Get(totalHeader) != "2" || header.Get("Link") != `</api/v1/search?limit=1&offset=1&q=CRASH>; rel="next"` {
		t.Errorf("the first page has %v and %s", header, first.Body)
	}
	for _, c := range []struct {
		address string
		status  int
		text    string
	}{
		{searchAPI + "?q=crash&limit=1", http.StatusOK, `"number":12`},
		{searchAPI + "?q=crash&offset=1", http.StatusOK, `"number":13`},
		{searchAPI + "?q=crash&state=closed&format=csv", http.StatusOK, "acme/app,13,"},
		{searchAPI, http.StatusBadRequest, "q is missing"},
		{searchAPI + "?q=crash&by=week", http.StatusBadRequest, "no parameter"},
		{threadAPI + "?item=acme/app%2313", http.StatusOK, `"body":"Another crash"`},
		{threadAPI + "?item=acme/app%2399", http.StatusNotFound, "acme/app#99"},
		{threadAPI, http.StatusBadRequest, "item is missing"},
	} {
		if response := get(t, api, c.address); response.Code != c.status || !strings.Contains(response.Body.String(), c.text) {
			t.Errorf("%s: %d %s", c.address, response.Code, response.Body)
		}
	}
}
