package auth

import (
	_ "embed"
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"github.com/hubtally/hubtally/internal/web/pages"
)

const signInPath = "/auth/sign-in"

// SignOutPath is where the sign-out button posts.
const SignOutPath = "/auth/sign-out"

//go:embed signin.html
var signInText string

var signInTemplate = template.Must(template.New("").Parse(signInText))

// Routes adds the addresses that sign a visitor in and out.
func (g *Gate) Routes(mux *http.ServeMux) {
	if !g.access.HasSignIn() {
		return
	}
	mux.Handle("GET "+signInPath, g.Guard(http.RedirectHandler("/", http.StatusSeeOther))) // a mistyped token leaves this address in the history
	mux.HandleFunc("POST "+signInPath, func(w http.ResponseWriter, r *http.Request) {
		who, next := g.visitorWithToken(r.PostFormValue("token")), r.PostFormValue("next")
		if who.Role == Stranger {
			g.askToSignIn(w, r, http.StatusUnauthorized, next, "That token is not right.")
			return
		}
		g.finishSignIn(w, r, who, next)
	})
	mux.HandleFunc("POST "+SignOutPath, func(w http.ResponseWriter, r *http.Request) {
		if err := g.endSession(w, r); err != nil {
			http.Error(w, "Signing out failed. Try again.", http.StatusInternalServerError)
			return
		}
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	if g.provider != nil {
		mux.HandleFunc("GET "+startPath, g.startOIDC)
		mux.HandleFunc("GET "+callbackPath, g.finishOIDC)
	}
}

func (g *Gate) finishSignIn(w http.ResponseWriter, r *http.Request, who Visitor, next string) {
	if err := g.startSession(w, r, who); err != nil {
		g.site.Log.Warn("a session could not be stored", "error", err)
		g.askToSignIn(w, r, http.StatusInternalServerError, next, "The sign-in could not be stored. Try again.")
		return
	}
	w.Header().Set("Location", localPath(next))
	w.WriteHeader(http.StatusSeeOther)
	g.site.Log.Debug("signed in", "visitor", who.Name, "from", r.RemoteAddr)
}

// localPath keeps a sign-in from ending on another site. Browsers read a backslash as a slash, and skip tabs.
func localPath(next string) string {
	const longest = 2000 // it has to fit in a cookie
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.HasPrefix(next, "/auth/") ||
		strings.ContainsAny(next, "\\\t\r\n") || len(next) > longest {
		return "/"
	}
	return next
}

type signInForm struct {
	Next, ProviderHref string
	TakesToken         bool
}

func (g *Gate) askToSignIn(w http.ResponseWriter, r *http.Request, status int, next, problem string) {
	form := signInForm{Next: localPath(next), TakesToken: g.access.hasTokens()}
	if g.provider != nil {
		// The attempt's cookie must be set on the host that the provider returns to.
		form.ProviderHref = g.Origin() + startPath + "?" + url.Values{"next": {form.Next}}.Encode()
	}
	card := pages.FormCard{Span: pages.Third, Template: signInTemplate, Data: form}
	g.site.Show(w, r, status, pages.FormPage{Path: signInPath, Title: "Sign in", Problem: problem, Cards: []pages.FormCard{card}})
}
