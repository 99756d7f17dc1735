package auth

import (
	_ "embed"
	"html/template"
	"net/http"
	"strings"

	"github.com/hubtally/hubtally/internal/web/pages"
)

const (
	authPrefix = "/auth/"
	signInPath = authPrefix + "sign-in"
	// anotherAccount is the parameter that asks a provider to let the visitor choose an account.
	anotherAccount = "another-account"
)

// SignOutPath is where the sign-out button posts.
const SignOutPath = authPrefix + "sign-out"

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
	for _, p := range g.providers {
		mux.HandleFunc("GET "+p.startPath, func(w http.ResponseWriter, r *http.Request) { g.sendToProvider(w, r, p) })
		mux.HandleFunc("GET "+p.callbackPath, func(w http.ResponseWriter, r *http.Request) { g.returnFromProvider(w, r, p) })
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
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.HasPrefix(next, authPrefix) ||
		strings.ContainsAny(next, "\\\t\r\n") || len(next) > longest {
		return "/"
	}
	return next
}

type signInForm struct {
	Next       string
	Providers  []pages.Link
	TakesToken bool
	// Remedy and AnotherAccountHref are for a visitor who was refused.
	Remedy             pages.Link
	AnotherAccountHref string
}

func (g *Gate) newSignInForm(next string) signInForm {
	form := signInForm{Next: localPath(next), TakesToken: g.access.hasTokens()}
	for _, p := range g.providers {
		form.Providers = append(form.Providers, pages.Link{Text: "Continue with " + p.name, Href: g.startHref(p, next)})
	}
	return form
}

func (g *Gate) askToSignIn(w http.ResponseWriter, r *http.Request, status int, next, problem string) {
	g.showSignIn(w, r, status, g.newSignInForm(next), problem)
}

func (g *Gate) showSignIn(w http.ResponseWriter, r *http.Request, status int, form signInForm, problem string) {
	card := pages.FormCard{Span: pages.Third, Template: signInTemplate, Data: form}
	g.site.Show(w, r, status, pages.FormPage{Path: signInPath, Title: "Sign in", Problem: problem, Cards: []pages.FormCard{card}})
}
