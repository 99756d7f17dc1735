package publish_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hubtally/hubtally/internal/fakehub/sample"
)

const password = "open sesame"

func tiny(t *testing.T, flags ...string) collector {
	return collect(t, serve(t, sample.Company(5, today, 10)), "", flags...)
}

func stub(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// refusingAddress has the port of an outgoing connection. That of a closed server could be given to the next one.
func refusingAddress(t *testing.T) string {
	server := strings.TrimPrefix(stub(t, http.NotFound), "http://")
	outgoing, err := new(net.Dialer).DialContext(t.Context(), "tcp", server)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { outgoing.Close() })
	return "http://" + outgoing.LocalAddr().String()
}

func TestBadDestinationsAreRefusedWithoutThePassword(t *testing.T) {
	c := tiny(t)
	c.environ = append(c.environ, "CLICKHOUSE_PASSWORD="+password)
	unasked := stub(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	host := strings.TrimPrefix(unasked, "http://")
	for _, test := range []struct {
		code       int
		line, text string
	}{
		{2, host, "not the address"},
		{2, "http://otter:sesame@" + host, "CLICKHOUSE_PASSWORD"},
		{2, unasked + "?password=sesame", "CLICKHOUSE_PASSWORD"},
		{2, unasked + "#sesame", "CLICKHOUSE_PASSWORD"},
		{2, unasked + "/a`b", "names the database"},
		{2, unasked + " --source a'b", "--source is"},
		{2, unasked + " --cluster a'b", "--cluster is"},
		{2, unasked + " --node " + unasked, "add --cluster"},
		{2, unasked + " --cluster pair --node http://otter:sesame@" + host, "--node"},
		{1, refusingAddress(t), "cannot reach ClickHouse"},
		{1, stub(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }), "does not answer like ClickHouse"},
		{1, stub(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") }), "does not answer like ClickHouse"},
		{1, stub(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, unasked, http.StatusFound) }), "302"},
		{1, stub(t, func(w http.ResponseWriter, r *http.Request) {
			_, given, _ := r.BasicAuth()
			http.Error(w, "not "+given, http.StatusForbidden)
		}), "not [password]"},
	} {
		if messages := c.refuses(test.code, test.text, strings.Fields("publish --log-level debug "+test.line)...); strings.Contains(messages, "sesame") {
			t.Errorf("the password is in %q", messages)
		}
	}
	c.refuses(2, "add --warehouse", "report", "flow", "--source", "lab")
}

func TestTheLoginComesFromTheEnvironment(t *testing.T) {
	s, c := newStore(t, nodes(t)[0]), tiny(t)
	c.environ = []string{"CLICKHOUSE_USER=otter", "CLICKHOUSE_PASSWORD=shut sesame"}
	printed := c.refuses(1, "check CLICKHOUSE_USER and CLICKHOUSE_PASSWORD", s.publishing()...)
	c.environ = append(c.environ, "CLICKHOUSE_PASSWORD="+password)
	for _, args := range [][]string{s.publishing(), {"report", "flow", "--warehouse", s.url()}} {
		code, output, messages := c.try(t.Context(), append(args, "--log-level", "debug")...)
		printed += output + messages
		if code != 0 || strings.Contains(printed, "sesame") {
			t.Errorf("%q: exit code %d after %s", args, code, printed)
		}
	}
}

func TestADatabaseThatDoesNotFitIsRefused(t *testing.T) {
	s, c := newStore(t, nodes(t)...), tiny(t)
	c.refuses(1, "nothing is published", "report", "flow", "--warehouse", s.url())
	c.refuses(2, "has no cluster", "publish", s.url(), "--cluster", "absent")
	c.refuses(2, "no Keeper", "publish", s.url(), "--cluster", "pair")
	c.refuses(2, "has replicas", "publish", s.url(), "--cluster", "twins", "--node", s.nodes[1])
	c.refuses(2, "each other node once", "publish", s.url(), "--cluster", "pair", "--node", s.nodes[0])
	s.ask("CREATE DATABASE DB")
	for _, name := range []string{"issues", "issues_rows", "publishers"} {
		s.ask("CREATE TABLE DB." + name + " (mine UInt8) ENGINE = Memory")
		c.refuses(2, "not hubtally's", "publish", s.url())
		s.want("SELECT name FROM system.tables WHERE database = 'DB'", name)
		s.ask("DROP TABLE DB." + name)
	}
	c.run("publish", s.url())
	c.refuses(2, "first published without --cluster", s.publishing()...)
	if left := s.askAt(t.Context(), s.nodes[1], "SELECT name FROM system.tables WHERE database = 'DB'"); left != "" {
		t.Errorf("a refused publish made %s", left)
	}
	tiny(t, "--shard", "1/3").refuses(2, "choose another --source", "publish", s.url(), "--take-over")
}
