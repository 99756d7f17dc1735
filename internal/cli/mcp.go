package cli

import (
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/mcp"
)

func newMCPCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Offer the warehouse to an assistant, as read-only tools",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			from := a.webSource()
			from.Flags = a.commandFlags()
			live := config.Follow(a.settings, config.Flags{DB: a.settings.DB, Config: command.Flag("config").Value.String()}, func(config.Settings) {})
			from.Project = func() config.Project {
				settings, broken := live.Current()
				if broken != nil {
					a.warnf("the last good config still applies: %s", broken)
				}
				return settings.Project
			}
			if a.InIsTerminal {
				a.infof("This command is for an assistant to start, and waits for its messages: see 'hubtally mcp --help'. Ctrl-D stops it.")
			}
			return mcp.NewServer(from, version()).Run(command.Context(), &sdk.IOTransport{Reader: io.NopCloser(a.In), Writer: unclosed{a.Out}})
		},
	}
}

// unclosed lends a stream to one who would close it.
type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
