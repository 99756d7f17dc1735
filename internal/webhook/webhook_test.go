package webhook

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/document"
)

const (
	key      = "hushhush"
	itemLink = "https://github.example/acme/app/pull/1"
)

var paths = map[string]string{"Slack": "/services/T1/B1/" + key, "Mattermost": "/chat/hooks/" + key, "Discord": "/api/webhooks/1/" + key}

// received is what a service's stand-in was sent.
type received struct {
	slackMessage
	discordMessage
	query string
}

func (r received) shown() string {
	if len(r.Embeds) > 0 {
		return r.Embeds[0].Description
	}
	if len(r.Blocks) == 0 {
		return r.Text
	}
	var texts []string
	for _, block := range r.Blocks {
		texts = append(texts, block.Text.Text)
	}
	return strings.Join(texts, "\n")
}

func hookAt(t *testing.T, address string) Hook {
	t.Helper()
	hook, err := Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return hook
}

func post(t *testing.T, path string, doc *document.Document) (got received, cut int) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		got.query = r.URL.RawQuery
		if err := json.NewDecoder(r.Body).Decode(&got); err != nil {
			t.Error(err)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "ok")
	}))
	defer server.Close()
	cut, err := hookAt(t, " "+server.URL+path+"\r\n").Post(t.Context(), doc)
	if err != nil {
		t.Fatal(err)
	}
	return got, cut
}

func digestOf(entries ...document.Entry) *document.Document {
	return &document.Document{Title: "Digest", Warnings: []string{"One gap"}, Sections: []document.Section{
		{Heading: "Shipped", Entries: entries}, {Heading: "Stuck", Entries: []document.Entry{{{Text: "Old"}}}},
	}}
}

func TestEachServiceGetsItsOwnMarkup(t *testing.T) {
	markdown := "**Digest**\n⚠ One gap\n\n**Shipped**\n- [Fix](" + itemLink + ") by otter\n\n**Stuck**\n- Old"
	for name, want := range map[string]string{
		"Slack": "*Digest*\n⚠ One gap\n\n*Shipped*\n• <" + itemLink + "|Fix> by otter\n\n*Stuck*\n• Old", "Mattermost": markdown, "Discord": markdown,
	} {
		if got, cut := post(t, paths[name], digestOf(document.Entry{{Text: "Fix", URL: itemLink}, {Text: " by otter"}})); got.shown() != want || cut > 0 {
			t.Errorf("%s got %q, with %d cut", name, got.shown(), cut)
		}
	}
	got, _ := post(t, paths["Discord"]+"?thread_id=7", digestOf())
	if allowed := got.AllowedMentions.Parse; got.query != "thread_id=7&wait=true" || allowed == nil || len(allowed) > 0 {
		t.Errorf("Discord got %+v", got)
	}
}

func TestTextCannotMentionOrLeaveItsLink(t *testing.T) {
	const title = "@channel @everyone <!here> <@U1> <#C1> x](https://other.example) <https://other.example|y>\n# big \\"
	doc := digestOf(document.Entry{{Text: title, URL: itemLink}, {Text: title}, {Text: "z", URL: "https://other.example/)>@channel"}})
	doc.Title, doc.Lead, doc.Warnings = title, []string{title}, []string{title}
	doc.Sections[1] = document.Section{Heading: title, Lead: title, More: title}
	for name, path := range paths {
		got, _ := post(t, path, doc)
		text := got.Text + got.shown()
		for _, live := range []string{"@channel", "@everyone", "<!", "<@", "<#", "://other", "\n#"} {
			if strings.Contains(text, live) {
				t.Errorf("%s got %q in %q", name, live, text)
			}
		}
		unescaped := strings.NewReplacer(`\\`, "", `\]`, "").Replace(got.shown())
		if end := map[bool]string{true: ">", false: "]"}[name == "Slack"]; strings.Count(unescaped, end) != 1 {
			t.Errorf("%s got other than one end of a link in %q", name, got.shown())
		}
	}
}

func TestALongDigestIsCutAtWholeEntriesAndSaysSo(t *testing.T) {
	entries := make([]document.Entry, 2000)
	for i := range entries {
		entries[i] = document.Entry{{Text: "🦦 & more", URL: itemLink}, {Text: " end"}}
	}
	for name, limit := range map[string]int{"Slack": 10_000, "Mattermost": 16_383, "Discord": 4096} {
		got, cut := post(t, paths[name], digestOf(entries...))
		text := got.shown()
		if length := lengthOf(text); length > limit || length < limit-100 {
			t.Errorf("%s got %d characters", name, length)
		}
		if kept := strings.Count(text, " end\n"); kept != strings.Count(text, "🦦") || kept+cut != len(entries) {
			t.Errorf("%s got %d whole entries, and %d were cut", name, kept, cut)
		}
		if note := fmt.Sprintf("1,%03d more cut to fit %s.", cut-1000, name); !strings.Contains(text, note) || !strings.HasSuffix(text, "Old") {
			t.Errorf("%s got %q", name, text[len(text)-200:])
		}
		for _, block := range got.Blocks {
			if lengthOf(block.Text.Text) > 3000 || !block.Text.Verbatim {
				t.Errorf("Slack got the block %+v", block)
			}
		}
	}
}

func TestAFailureNeverShowsTheAddress(t *testing.T) {
	check := func(server *httptest.Server, want string) {
		t.Helper()
		hook := hookAt(t, server.URL+paths["Slack"])
		_, err := hook.Post(t.Context(), digestOf())
		if text := fmt.Sprintf("%v %+v", err, hook); !strings.Contains(text, want) || strings.Contains(text, key) || strings.Contains(text, "127.0.0.1") {
			t.Errorf("want %q, got %s", want, text)
		}
	}
	for status, want := range map[int]string{200: "a web page", 307: "redirects are not followed", 404: "404 Not Found", 429: "later", 503: "later"} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/moved" {
				t.Error("a redirect was followed")
			}
			w.Header().Set("Location", "/moved")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "<html>"+r.URL.Path)
		}))
		check(server, want)
		server.Close()
	}
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	check(untrusted, "certificate")
}

func TestAWrongAddressIsRefusedUnseen(t *testing.T) {
	for _, address := range []string{"", key, "ftp://chat.example/hooks/" + key, "https://chat.example/" + key, "https://chat.example/hooks/%zz" + key} {
		if _, err := Parse(address); err == nil || strings.Contains(err.Error(), key) || !strings.Contains(err.Error(), Variable) {
			t.Errorf("%q: %v", address, err)
		}
	}
}
