package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/github"
	"github.com/hubtally/hubtally/internal/usage"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/web"
	"github.com/hubtally/hubtally/internal/web/auth"
	"github.com/hubtally/hubtally/internal/web/pages"
	"github.com/hubtally/hubtally/internal/web/source"
)

const (
	defaultPort = 8080

	serveHelp = `Serve the dashboard and the JSON API, or write the dashboard as a static site.

Any address but loopback, and --public-url, need sign-in: ` + auth.ViewerTokenName + `
or ` + auth.AdminTokenName + ` in the environment, a GitHub OAuth app with its secret
in ` + auth.GitHubSecretName + `, or OIDC with its secret in
` + auth.ClientSecretName + `.

--viewers and --admins take org:NAME, team:ORG/SLUG and user:LOGIN for GitHub,
and e-mail addresses and @domains for OIDC.`
)

func loopbackAddress(port int) string { return fmt.Sprintf("127.0.0.1:%d", port) }

func newServeCommand(a *app) *cobra.Command {
	var listen, export, publishTo string
	var destination destinationFlags
	var includePrivate bool
	var server web.Server
	command := &cobra.Command{
		Use: "serve", Short: "Serve the dashboard and the JSON API", Long: serveHelp, Args: cobra.NoArgs,
		Example: "  hubtally serve --sync-every 15m\n  hubtally serve --export site",
	}
	flags, access := command.Flags(), &server.Access
	flags.StringVar(&listen, "listen", loopbackAddress(defaultPort), "`address` to listen on")
	flags.Var((*durationFlag)(&server.SyncEvery), "sync-every", "sync at the start, and again after each `pause` such as 15m or 1d")
	flags.StringVar(&access.PublicURL, "public-url", "", "`URL` at which visitors reach the server, such as a proxy's")
	flags.StringVar(&access.GitHub.ClientID, "github-client-id", "", "client `id` of the OAuth app for sign-in with GitHub")
	flags.StringVar(&access.Issuer, "oidc-issuer", "", "`URL` of the OIDC provider")
	flags.StringVar(&access.ClientID, "oidc-client-id", "", "this server's client `id` at the provider")
	flags.BoolVar(&access.TrustEmail, "oidc-trust-email", false, "accept the provider's e-mail addresses even if it has not verified them")
	flags.StringSliceVar(&access.Viewers, "viewers", nil, "the `people` who may read")
	flags.StringSliceVar(&access.Admins, "admins", nil, "the `people` who may also change settings")
	flags.StringVar(&publishTo, "publish", "", "publish to ClickHouse at this `URL` after each sync")
	destination.register(flags)
	var serving []string
	flags.VisitAll(func(flag *pflag.Flag) { serving = append(serving, flag.Name) })
	flags.StringVar(&export, "export", "", "write a static site to this `folder` instead")
	flags.BoolVar(&includePrivate, "include-private", false, "with --export, include private repositories and boards")
	for _, name := range serving {
		command.MarkFlagsMutuallyExclusive("export", name)
	}

	command.RunE = func(command *cobra.Command, _ []string) error {
		a.collectGarbageSeldom()
		switch err := refuseEmptyFlags(command, nil); {
		case err != nil:
			return err
		case export != "":
			return a.exportSite(command.Context(), export, includePrivate)
		case includePrivate:
			return usage.Errorf("--include-private applies only to --export: a server shows all that is stored")
		case publishTo == "" && slices.ContainsFunc([]string{"source", "cluster", "node"}, flags.Changed):
			return usage.Errorf("--source, --cluster and --node say how to publish: add --publish URL")
		case flags.Changed("sync-every") && server.SyncEvery < time.Second:
			return usage.Errorf("--sync-every is %s: give a second or more, such as 15m", server.SyncEvery)
		}
		syncer := &backgroundSync{app: a}
		if publishTo != "" {
			to, err := destination.destination(publishTo, a.getenv)
			if err != nil {
				return err
			}
			syncer.publishTo = &to
		}
		if err := a.completeAccess(access, listen); err != nil {
			return usage.Mark(err)
		}
		if server.SyncEvery > 0 { // a missing token is better found now than in a banner
			if _, err := a.client(github.Options{}); err != nil {
				return err
			}
		}
		listener, err := net.Listen("tcp", listen)
		if errors.Is(err, syscall.EADDRINUSE) {
			return fmt.Errorf("%s is in use: stop what is listening there, or choose another port with --listen", listen)
		} else if err != nil {
			return fmt.Errorf("cannot listen on %s: choose another address with --listen (%w)", listen, err)
		}
		given := func(name string) string { return command.Flag(name).Value.String() }
		server.Sync, server.Config = syncer.run, config.Follow(a.settings, config.Flags{
			DB: a.settings.DB, Config: given("config"), APIURL: given("api-url"), Concurrency: given("concurrency"), LogLevel: given("log-level"),
		}, syncer.follow)
		return a.serve(command.Context(), &server, listener)
	}
	return command
}

// completeAccess adds the secrets and GitHub's address, none of which comes from a file, and checks the whole.
func (a *app) completeAccess(access *auth.Access, listen string) error {
	secret := func(name string) string { return strings.TrimSpace(a.getenv(name)) }
	access.ViewerToken, access.AdminToken = secret(auth.ViewerTokenName), secret(auth.AdminTokenName)
	access.ClientSecret, access.GitHub.ClientSecret = secret(auth.ClientSecretName), secret(auth.GitHubSecretName)
	if access.GitHub.ClientID != "" {
		endpoint, err := a.endpoint()
		if err != nil {
			return err
		}
		access.GitHub.WebURL, access.GitHub.APIURL = endpoint.WebURL(), endpoint.REST
	}
	return access.Validate(listen)
}

func (a *app) webSource() *source.Source {
	return &source.Source{Warehouse: a.warehouse(), Project: func() config.Project { return a.settings.Project }, Now: a.Now, AsOf: a.asOf, Log: a.logger()}
}

func (a *app) serve(ctx context.Context, server *web.Server, listener net.Listener) error {
	server.Source = a.webSource()
	server.Source.Flags = a.commandFlags()
	return server.Serve(ctx, listener, func(address string) { a.infof("The dashboard is at %s (Ctrl-C stops it).", address) })
}

func (a *app) exportSite(ctx context.Context, dir string, includePrivate bool) error {
	index := filepath.Join(dir, "index.html")
	if _, err := os.Stat(index); err == nil { // a mistyped --db must not replace a site with empty pages
		if err := a.warehouse().Read(ctx, func(*warehouse.Lease) error { return nil }); err != nil {
			return err
		}
	}
	scope := "public repositories only"
	if includePrivate {
		scope = "private repositories included"
	}
	written, err := pages.Export(ctx, a.webSource(), dir, includePrivate)
	if err == nil {
		a.infof("Wrote %d pages to %s, %s. Open %s.", written, dir, scope, index)
	}
	return err
}
