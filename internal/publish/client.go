// Package publish keeps a copy of the warehouse in ClickHouse, over its HTTP interface.
//
// Each row there carries a key and a hash, and a publish sends what differs from those, so repeating or
// killing one ends in the same state. A finished publish leaves notes there, which tell the next where to look.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/hubtally/hubtally/internal/terminal/termtext"
	"github.com/hubtally/hubtally/internal/usage"
)

// DefaultSource names the installation whose data it is, unless --source does.
const DefaultSource = "default"

// Server is one ClickHouse server and a database on it.
type Server struct {
	address, database, user, password string
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w{0,62}$`)

// ParseServer reads http(s)://[USER@]HOST:PORT[/DATABASE]. getenv gives the password, and perhaps the user.
func ParseServer(text string, getenv func(string) string) (Server, error) {
	// No error repeats the text, which may hold a password.
	address, err := url.Parse(strings.TrimSpace(text))
	if err != nil || (address.Scheme != "http" && address.Scheme != "https") || address.Host == "" {
		return Server{}, usage.Errorf("that is not the address of ClickHouse's HTTP interface: use one such as http://localhost:8123/hubtally")
	}
	if _, hasPassword := address.User.Password(); hasPassword || address.RawQuery != "" || address.Fragment != "" {
		return Server{}, usage.Errorf("ClickHouse's address takes no password or parameters: set CLICKHOUSE_PASSWORD in the environment")
	}
	s := Server{
		address: address.Scheme + "://" + address.Host, database: cmp.Or(strings.Trim(address.Path, "/"), "hubtally"),
		user: cmp.Or(address.User.Username(), getenv("CLICKHOUSE_USER"), "default"), password: getenv("CLICKHOUSE_PASSWORD"),
	}
	if !plainName.MatchString(s.database) {
		return Server{}, usage.Errorf("the address's path names the database: use letters, digits and _, as in /hubtally")
	}
	return s, nil
}

func (s Server) String() string { return s.address + "/" + s.database }

var httpClient = &http.Client{
	// A redirect must not carry the password or the data elsewhere.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second, ResponseHeaderTimeout: 30 * time.Minute,
		// ClickHouse drops an idle connection after 3 s, which would race with the next request.
		IdleConnTimeout: 2 * time.Second,
	},
}

// parameters has only the settings that a statement needs, since a user with readonly=1 may change none.
func parameters(statement string) url.Values {
	// ClickHouse's default limit on a statement is 256 KiB.
	const longStatement = 250 << 10
	// Without this, an error could hide behind a 200. It belongs to the HTTP interface, and is no setting.
	values := url.Values{"wait_end_of_query": {"1"}}
	if strings.HasPrefix(statement, "INSERT") {
		values.Set("insert_distributed_sync", "1") // or it could return before other nodes have the rows
	}
	if len(statement) > longStatement {
		values.Set("max_query_size", "16777216")
	}
	return values
}

// send runs a statement, with data if it is an INSERT, and hands the answer to read.
func (s Server) send(ctx context.Context, statement string, data io.Reader, read func(io.Reader) error) error {
	body := io.Reader(strings.NewReader(statement))
	if data != nil {
		body = io.MultiReader(strings.NewReader(statement+"\n"), data)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.address+"/?"+parameters(statement).Encode(), body)
	if err != nil {
		return err
	}
	request.SetBasicAuth(s.user, s.password)
	response, err := httpClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok && ctx.Err() == nil {
		return fmt.Errorf("cannot reach ClickHouse at %s: check the address, whose HTTP port is usually 8123 (%w)", s.address, failure.Err)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return s.refusal(response)
	}
	if read == nil {
		return nil
	}
	return read(response.Body)
}

func (s Server) refusal(response *http.Response) error {
	const longest = 600
	text, _ := io.ReadAll(io.LimitReader(response.Body, 16<<10)) // what came before a failure is still worth showing
	message := strings.TrimSpace(string(text))
	if s.password != "" {
		message = strings.ReplaceAll(message, s.password, "[password]")
	}
	hint := ""
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden || strings.Contains(strings.ToLower(message), "password") {
		hint = "; check CLICKHOUSE_USER and CLICKHOUSE_PASSWORD, and that user's rights"
	} else if !strings.Contains(message, "DB::") && response.StatusCode < http.StatusInternalServerError {
		hint = "; that is not how ClickHouse answers, so check the address"
	}
	return fmt.Errorf("ClickHouse at %s answered %d: %.*s%s", s.address, response.StatusCode, longest, termtext.Line(message), hint)
}

// Quote makes a ClickHouse string literal.
func Quote(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
}

// qualified names a table of the server's database.
func (s Server) qualified(table string) string { return "`" + s.database + "`.`" + table + "`" }
