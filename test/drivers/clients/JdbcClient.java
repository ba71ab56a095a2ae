import java.sql.*;
import java.util.StringJoiner;

public class JdbcClient {
  static final String QUESTION = System.getenv("QUESTION");
  static final String ASK = "ASK '" + QUESTION + "'";
  static Connection db;

  interface Query {
    ResultSet run() throws SQLException;
  }

  static void step(String name, Query query) {
    System.out.println("# " + name);
    try (ResultSet rows = query.run()) {
      StringBuilder lines = new StringBuilder();
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|", "", "\n");
        for (int at = 1; at <= rows.getMetaData().getColumnCount(); at++) line.add("" + rows.getObject(at));
        lines.append(line);
      }
      System.out.print(lines);
    } catch (SQLException error) {
      System.err.println(error);
      System.out.println("error " + error.getSQLState());
    }
  }

  /** From its sixth run a statement is named, is not described again, and has binary results. */
  static ResultSet seventhRun(String sql, Object... values) throws SQLException {
    PreparedStatement statement = db.prepareStatement(sql);
    for (int at = 0; at < values.length; at++) statement.setObject(at + 1, values[at]);
    for (int run = 1; run < 7; run++) statement.executeQuery().close();
    return statement.executeQuery();
  }

  static void ask() throws SQLException {
    step("statement", () -> db.createStatement().executeQuery("-- a remark\n" + ASK));
    step("prepared, binary", () -> seventhRun(ASK));
    step("described first", () -> {
      PreparedStatement statement = db.prepareStatement(ASK);
      statement.getMetaData();
      return statement.executeQuery();
    });
    step("parameter", () -> seventhRun("ASK ?", QUESTION));
    step("json", () -> seventhRun("SELECT ask_json->>'email' FROM ask_json(?)", QUESTION));
    step("value", () -> seventhRun("SELECT * FROM ask('customers up to $1', ?)", 7));

    db.setReadOnly(true);
    db.setAutoCommit(false);
    step("cursor", () -> {
      Statement statement = db.createStatement();
      statement.setFetchSize(100);
      return statement.executeQuery(ASK);
    });
    db.rollback();
    step("plain", () -> seventhRun("SELECT email FROM customers WHERE id = ?", 7));
  }

  static void browse(DatabaseMetaData catalog) throws SQLException {
    step("catalogs", catalog::getCatalogs);
    step("schemas", catalog::getSchemas);
    step("types", catalog::getTypeInfo);
    step("tables", () -> catalog.getTables(null, "public", "%", null));
    step("columns", () -> catalog.getColumns(null, "public", "%", "%"));
    step("primary keys", () -> catalog.getPrimaryKeys(null, "public", "orders"));
    step("foreign keys", () -> catalog.getImportedKeys(null, "public", "orders"));
    step("indexes", () -> catalog.getIndexInfo(null, "public", "orders", false, true));
    step("row identifier", () -> catalog.getBestRowIdentifier(null, "public", "orders", 0, true));
    step("table privileges", () -> catalog.getTablePrivileges(null, "public", "%"));
    step("column privileges", () -> catalog.getColumnPrivileges(null, "public", "employees", "%"));
    step("functions", () -> catalog.getFunctions(null, "pg_catalog", "lower"));
    step("arguments", () -> catalog.getFunctionColumns(null, "pg_catalog", "lower", "%"));
    step("user types", () -> catalog.getUDTs(null, "public", "%", null));
    System.out.println("# settings");
    System.out.println(catalog.getSQLKeywords() + catalog.getMaxColumnNameLength() + db.getSchema() + db.isValid(0));
    System.out.println(catalog.getDefaultTransactionIsolation() + " " + db.getTransactionIsolation());
  }

  public static void main(String[] arguments) throws SQLException {
    var env = System.getenv();
    String url = "jdbc:postgresql://%s:%s/%s?%s".formatted(
        env.get("PGHOST"), env.get("PGPORT"), env.get("PGDATABASE"), env.getOrDefault("JDBC_OPTIONS", ""));
    db = DriverManager.getConnection(url, env.get("PGUSER"), env.get("PGPASSWORD"));
    if (arguments[0].equals("browse")) browse(db.getMetaData());
    else ask();
    db.close();
  }
}
