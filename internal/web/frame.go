package web

import (
	"bytes"
	"cmp"
	"embed"
	"html/template"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/report"
	"github.com/hubtally/hubtally/internal/web/chart"
)

//go:embed templates assets
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"styles": func() []int { return []int{0, 1, 2, 3, 4, 5, 6}[:chart.Styles] },
	// sentence splits text at its backticks, so that every second part can be set as code.
	"sentence": func(text string) []string { return strings.Split(capital(text), "`") },
	// anchor lets a mark link to a table on its own page, whose title is one word.
	"anchor": func(title string) string {
		if strings.Contains(title, " ") {
			return ""
		}
		return strings.ToLower(title)
	},
	"isOdd": func(n int) bool { return n%2 == 1 },
}).ParseFS(files, "templates/*.html"))

func capital(text string) string {
	if text == "" || text[0] >= 0x80 {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// frame is a view with what surrounds it.
type frame struct {
	*view
	Root     string // what an asset's path starts with
	Path     string
	Menu     []link
	Bar      *form
	ClearBar string
	// Banners say what a server is doing, such as when its next sync comes.
	Banners []string
	// Account is shown at the end of the menu. SignOut, if set, is where its button posts.
	Account, SignOut string
	Footer           string
}

var commonZones = []string{
	"UTC", "America/Los_Angeles", "America/Chicago", "America/New_York", "America/Sao_Paulo", "Europe/London", "Europe/Paris", "Europe/Kyiv",
	"Africa/Lagos", "Asia/Kolkata", "Asia/Shanghai", "Asia/Tokyo", "Australia/Sydney",
}

func (s *Site) frame(v *view) *frame {
	f := &frame{view: v, Root: "/", Path: v.page.path}
	shared := pick(v.query, sharedFilters...)
	for _, p := range pages() {
		if !p.isHidden {
			f.Menu = append(f.Menu, link{p.title, s.href(p.path, shared), p.path == v.page.path})
		}
	}
	if s.isStatic {
		f.Root, f.Footer = "", "Exported on "+s.Now().UTC().Format("2 January 2006 at 15:04 UTC")+"."
		return f
	}
	if len(v.page.filters) > 0 && !v.IsEmpty {
		f.Bar = v.filterBar()
		if len(shared) > 0 {
			f.ClearBar = v.page.path
		}
	}
	return f
}

// filterBar has the filters that apply to the page. The others stay in the URL for the next one.
func (v *view) filterBar() *form {
	bar := &form{Kept: with(v.query, "page", "", "csv", "")}
	for _, f := range []field{
		{Name: "team", Label: "Team", Options: optionsOf("All teams", v.Choices.Teams...)},
		{Name: "repo", Label: "Repositories", Hint: "all, or api, web-*", Suggestions: v.Choices.Repositories},
		{Name: "from", Label: "From", Hint: "2026-03 or 90d", Suggestions: []string{"30d", "90d", "180d", "365d"}},
		{Name: "to", Label: "To", Hint: "today"},
		{Name: "by", Label: "Period", Options: optionsOf("", report.Periods...)},
		{Name: "tz", Label: "Time zone", Hint: "UTC", Suggestions: commonZones},
	} {
		if slices.Contains(v.page.filters, f.Name) {
			if f.Value = strings.Join(listOf(v.query, f.Name), ","); f.Name == "by" {
				f.Value = cmp.Or(f.Value, "month")
			}
			bar.add(f)
		}
	}
	return bar
}

// add appends a field, which takes the place of a kept parameter. A select always has its own value among its options.
func (f *form) add(one field) {
	if one.Options != nil && !slices.ContainsFunc(one.Options, func(o option) bool { return o.Value == one.Value }) {
		one.Options = append(one.Options, option{one.Value, one.Value})
	}
	f.Fields, f.Kept = append(f.Fields, one), with(f.Kept, one.Name, "")
}

func (f *frame) write(w io.Writer) error { return templates.ExecuteTemplate(w, "layout.html", f) }

func (s *Site) show(w http.ResponseWriter, r *http.Request, status int, v *view) {
	f := s.frame(v)
	if s.Frame != nil {
		s.Frame(r, f)
	}
	var html bytes.Buffer
	if err := f.write(&html); err != nil {
		http.Error(w, s.explain(err), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // fails only if the visitor has left
}

// showMessage shows a page that has nothing but a message.
func (s *Site) showMessage(w http.ResponseWriter, r *http.Request, status int, title, message string) {
	v := s.newView(r.Context(), &page{path: r.URL.Path, title: title}, nil)
	v.Problem = message
	s.show(w, r, status, v)
}
