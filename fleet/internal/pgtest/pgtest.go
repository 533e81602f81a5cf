// Package pgtest runs a PostgreSQL server for tests, in a temporary folder and
// on a socket in it.
package pgtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
)

// Password is that of every database's user.
const Password = "s3cr3t-w0rd"

// A Server is a running cluster.
type Server struct {
	t        testing.TB
	bin, dir string
}

// Start starts a server that ends with the test. Without PostgreSQL's programs
// it skips the test, or fails it if $CI is set.
func Start(t testing.TB) *Server {
	t.Helper()
	bin, err := findPrograms()
	if err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal(err)
		}
		t.Skip(err)
	}
	dir, err := os.MkdirTemp("", "pg") // a test's own folder is private, and too long for a socket
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	s := &Server{t, bin, dir}
	must(t, os.WriteFile(filepath.Join(dir, "password"), []byte(Password), 0o644))
	if os.Geteuid() == 0 {
		owner, err := user.Lookup("postgres")
		must(t, err)
		uid, err := strconv.Atoi(owner.Uid)
		must(t, err)
		must(t, os.Chown(dir, uid, -1))
	}
	must(t, s.run("initdb", "--pgdata=data", "--username=fleet", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"))
	t.Cleanup(func() { _ = s.run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate") }) // the test may have stopped it
	s.Resume()
	return s
}

func findPrograms() (dir string, err error) {
	if path, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(path), nil
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 { // Debian keeps it off the path
		return filepath.Dir(found[len(found)-1]), nil
	}
	return "", errors.New("this test needs PostgreSQL's initdb and pg_ctl: apt-get install postgresql")
}

func (s *Server) run(program string, args ...string) error {
	args = append([]string{filepath.Join(s.bin, program)}, args...)
	if os.Geteuid() == 0 { // PostgreSQL refuses to run as root
		args = append([]string{"runuser", "-u", "postgres", "--"}, args...)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = s.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, out, log)
	}
	return nil
}

// Crash stops the server at once, as a power cut would.
func (s *Server) Crash() {
	s.t.Helper()
	must(s.t, s.run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate"))
}

// Resume starts the server again.
func (s *Server) Resume() {
	s.t.Helper()
	must(s.t, s.run("pg_ctl", "start", "--pgdata=data", "--log=log", "--options=-c listen_addresses= -p 5432 -k "+s.dir))
}

func (s *Server) url(database string) string {
	return "postgres://fleet:" + Password + "@/" + database + "?port=5432&host=" + url.QueryEscape(s.dir)
}

// Database creates an empty database and returns its URL.
func (s *Server) Database(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	Exec(t, s.url("postgres"), "CREATE DATABASE "+name)
	return s.url(name)
}

// Exec runs statements in a database.
func Exec(t testing.TB, database, statements string) {
	t.Helper()
	connected(t, database, func(conn *pgx.Conn) error {
		_, err := conn.Exec(context.Background(), statements)
		return err
	})
}

// Count returns the number that a query gives.
func Count(t testing.TB, database, query string) (n int) {
	t.Helper()
	connected(t, database, func(conn *pgx.Conn) error { return conn.QueryRow(context.Background(), query).Scan(&n) })
	return n
}

func connected(t testing.TB, database string, do func(*pgx.Conn) error) {
	t.Helper()
	conn, err := pgx.Connect(context.Background(), database)
	must(t, err)
	must(t, errors.Join(do(conn), conn.Close(context.Background())))
}

// Await waits until happened is true, and fails the test after a minute.
func Await(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for start := time.Now(); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
