package web

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/golang-jwt/jwt/v4"

	"github.com/hubtally/hubtally/internal/web/auth"
	"github.com/hubtally/hubtally/internal/web/browsertest"
)

const (
	continueLink = "a.provider"
	signOut      = `form[action="` + auth.SignOutPath + `"] button`
)

// clickThrough clicks what leads to another page, and expects that page's status and some of its text.
func clickThrough(b browsertest.Tab, selector string, status int64, want string) {
	b.Helper()
	x, y := b.Centre(selector)
	response, err := chromedp.RunResponse(b.Ctx, chromedp.MouseClickXY(x, y))
	if err != nil {
		b.Fatal(err)
	}
	if text := b.Texts("body")[0]; response.Status != status || !strings.Contains(text, want) {
		b.Fatalf("after %s, want %d and %q, got %d and %s", selector, status, want, response.Status, strings.Join(strings.Fields(text), " "))
	}
}

// visit opens a path of a new server.
func visit(b browsertest.Tab, access auth.Access, path string) (browsertest.Tab, *guest) {
	g := startServer(b.T, &Server{Access: access})
	b.Root = g.base
	b.Open(path)
	return b, g
}

func sessionCookie(b browsertest.Tab) string {
	b.Helper()
	jar, err := chromedp.Call(b.Ctx, network.GetCookies, network.GetCookiesParams{})
	if err != nil || len(jar.Cookies) != 1 {
		b.Fatalf("cookies %v, error %v", jar.Cookies, err)
	}
	return jar.Cookies[0].Name + "=" + jar.Cookies[0].Value
}

func bringToFront(b browsertest.Tab) {
	b.Helper()
	if _, err := chromedp.Call(b.Ctx, page.BringToFront, cdp.Empty{}); err != nil {
		b.Fatal(err)
	}
}

func TestSignInInABrowser(t *testing.T) {
	b := browsertest.Start(t, "")
	b.Case("a copied cookie is dead after signing out", func(b browsertest.Tab) {
		token := strings.Repeat("a", 24)
		b, otherBrowser := visit(b, auth.Access{AdminToken: token}, "/admin")
		b.Do(chromedp.SendKeys(chromedp.CSS("[name=token]"), token))
		clickThrough(b, ".sign-in button", http.StatusOK, "Bug labels")
		copied := "Cookie: " + sessionCookie(b)
		otherBrowser.expect("GET /admin", 200, "Bug labels", copied)
		clickThrough(b, signOut, http.StatusUnauthorized, "Sign in")
		otherBrowser.expect("GET /admin", 401, "Sign in", copied)
		otherBrowser.expect("POST /admin form=concurrency&concurrency=3", 401, "Nothing was changed", copied)
		b.Back(`location.pathname == "/admin" && !!document.querySelector(".sign-in")`)
	})

	for name, start := range map[string]func(*testing.T) (*codeFlow, auth.Access){
		"GitHub": func(t *testing.T) (*codeFlow, auth.Access) {
			provider, access := fakeGitHub(t)
			access.Admins = []string{"user:lynx"}
			return provider, access
		},
		"single sign-on": func(t *testing.T) (*codeFlow, auth.Access) {
			provider, access := fakeOIDC(t, oidcShape{userInfo: jwt.MapClaims{"email_verified": true}})
			access.Admins = []string{"lynx@acme.example"}
			return provider, access
		},
	} {
		b.Case(name+": a refused visitor chooses another account, on a phone", func(b browsertest.Tab) {
			b.OnAPhone()
			_, access := start(b.T)
			b, _ = visit(b, access, "/admin")
			clickThrough(b, continueLink, http.StatusForbidden, "is not among the viewers")
			if width := browsertest.Evaluate[int](b, "document.documentElement.scrollWidth"); width > browsertest.PhoneWidth {
				b.Errorf("the page is %d pixels wide", width)
			}
			clickThrough(b, ".another-account", http.StatusOK, "Cancel")
			clickThrough(b, "#lynx", http.StatusOK, "Bug labels")
			b.Back(`!!document.querySelector("#lynx")`)
			clickThrough(b, "#lynx", http.StatusOK, "Sign out")
		})
		b.Case(name+": cancelled, failed, two tabs, and signing out", func(b browsertest.Tab) {
			provider, access := start(b.T)
			provider.alwaysAsks = true
			b, _ = visit(b, access, "/admin?tab=1")
			for _, end := range []struct {
				link string
				outcome
			}{{"#cancel", outcome{401, name + " was cancelled"}}, {"#fail", outcome{401, name + " failed"}}, {"#unassigned", outcome{403, "has not assigned"}}} {
				clickThrough(b, continueLink, http.StatusOK, "Cancel")
				clickThrough(b, end.link, int64(end.status), end.text)
			}
			clickThrough(b, continueLink, http.StatusOK, "Cancel")

			second := b
			ctx, closeTab := chromedp.NewContext(b.Ctx)
			defer closeTab()
			second.Ctx = ctx
			second.Open("/admin?tab=2")
			clickThrough(second, continueLink, http.StatusOK, "Cancel")
			for _, tab := range []struct {
				browsertest.Tab
				query string
			}{{second, "?tab=2"}, {b, "?tab=1"}} {
				bringToFront(tab.Tab)
				clickThrough(tab.Tab, "#lynx", http.StatusOK, "Bug labels")
				if got := browsertest.Evaluate[string](tab.Tab, "location.search"); got != tab.query {
					b.Errorf("the tab that began at %s ended at %s", tab.query, got)
				}
			}
			clickThrough(b, signOut, http.StatusUnauthorized, "Continue with "+name) // form-action would stop a redirect to the provider
		})
	}

	b.Case("an organization that needs SAML is named, with a link", func(b browsertest.Tab) {
		provider, access := fakeGitHub(b.T)
		access.Viewers = []string{"org:saml"}
		b, _ = visit(b, access, "/")
		clickThrough(b, continueLink, http.StatusForbidden, "The organization saml needs SAML single sign-on")
		if got := browsertest.Evaluate[string](b, `document.querySelector(".remedy").href`); got != provider.URL+"/orgs/saml/sso" {
			b.Errorf("the link leads to %s", got)
		}
	})
}
