package cli

import (
	"net/http"

	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/web"
)

func newServeCommand(a *app) *cobra.Command {
	var listen, export string
	var includePrivate bool
	command := &cobra.Command{
		Use: "serve", Short: "Serve the dashboard and the JSON API", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			site := &web.Site{Warehouse: a.warehouse(), Project: func() config.Project { return a.settings.Project }, Now: a.Now, AsOf: a.asOf, Log: a.logger()}
			if export != "" {
				site.PublicOnly = !includePrivate
				_, err := site.Export(command.Context(), export)
				return err
			}
			mux := http.NewServeMux()
			site.Routes(mux)
			return http.ListenAndServe(listen, mux)
		},
	}
	command.Flags().StringVar(&listen, "listen", "127.0.0.1:8080", "`address` to listen on")
	command.Flags().StringVar(&export, "export", "", "write a static site to this `folder` instead")
	command.Flags().BoolVar(&includePrivate, "include-private", false, "with --export, include private repositories and boards")
	return command
}
