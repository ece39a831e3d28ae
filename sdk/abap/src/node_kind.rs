//! The kinds of nodes in a statement's tree. Their syntax is in `grammar/`, under the same names.

/// What a [`Node`](crate::Node) is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NodeKind {
    // Operands
    /// A value that is read: its operands, and the `Operator`s between them. Parentheses hold another `Source`.
    Source,
    /// A place that is written: a `FieldChain`, `MethodCallChain`, `InlineData` or `InlineFieldSymbol`.
    Target,
    /// An arithmetic, bit or string operator in a `Source`, or the `=`, `?=`, `+=` of a `Move`.
    Operator,
    /// A number with its sign, or a literal with its text symbol or the literals that `&` joins to it.
    Constant,
    /// Holds a `Source` and any `TemplateFormat`s for each embedded expression.
    StringTemplate,
    /// `WIDTH = 10`
    TemplateFormat,
    /// `a-b->c[ 1 ]+2(3)`: a `Field` or `ClassName`, then `Component`, `TableExpression`, `Offset`, `Length`...
    FieldChain,
    /// A chain with at least one `MethodCall`, or one that starts with `NEW` or `CAST` and goes on.
    MethodCallChain,
    /// The variable or field symbol that starts a chain.
    Field,
    /// The name of a class or an interface: before `=>`, after `INHERITING FROM`, `CATCH`, `RAISING`...
    ClassName,
    /// A name after `-`, `->` or `=>`.
    Component,
    /// A component of a table's line: in a key, `WHERE`, `BY`, `TRANSPORTING`, or left of `=` in `VALUE`.
    ComponentChain,
    /// `->*`
    Dereference,
    /// `[ ... ]`
    TableExpression,
    /// `[]`
    TableBody,
    /// `+2`
    Offset,
    /// `(3)`, also in a declaration.
    Length,
    /// `(name)` or `('NAME')`
    Dynamic,

    // Calls
    /// A `MethodName` and its `Arguments`. Built-in functions such as `lines( )` are included.
    MethodCall,
    /// A method's name where it is called, implemented or referred to.
    MethodName,
    /// The method after `CALL METHOD` or `SET HANDLER`, when no parentheses follow.
    MethodSource,
    /// `( ... )` of a call, with the parentheses: nothing, a `Source`, a `Condition`, `Argument`s, or the sections.
    Arguments,
    /// `EXPORTING` and its `Argument`s.
    Exporting,
    /// `IMPORTING` and its `Argument`s.
    Importing,
    /// `CHANGING` and its `Argument`s, or its `Target`s in `PERFORM`.
    Changing,
    /// `RECEIVING` and its `Argument`.
    Receiving,
    /// `TABLES` and its `Argument`s, or its `Source`s in `PERFORM`.
    Tables,
    /// `USING` and its `Source`s in `PERFORM`.
    Using,
    /// `EXCEPTIONS` and its `Argument`s.
    Exceptions,
    /// `ParameterName = Source` or `ParameterName = Target`
    Argument,
    /// The formal parameter in an `Argument`.
    ParameterName,
    /// The operand after `CALL FUNCTION`.
    FunctionName,
    /// `DESTINATION ...`
    Destination,
    /// The subroutine after `PERFORM`.
    FormName,
    /// The program after `INCLUDE`, `SUBMIT` or `IN PROGRAM`.
    IncludeName,
    /// The class in `MESSAGE e001(class)` and after `MESSAGE-ID`.
    MessageClass,

    // Constructor expressions
    /// `VALUE type( ... )`, `NEW`, `CONV`, `COND` and so on: the first token says which. Holds a `TypeName`.
    Constructor,
    /// `ComponentChain = Source` in a constructor expression.
    FieldAssignment,
    /// `( ... )`, a line of a table in `VALUE` or `NEW`.
    ValueLine,
    /// `LET ... IN`
    Let,
    /// `FOR ...`
    For,
    /// `THROW class( ... )`
    Throw,

    // Conditions
    /// `Comparison`s and `SubCondition`s, with `AND`, `OR` and `EQUIV` as its own tokens.
    Condition,
    /// `( Condition )`, with any `NOT` before it.
    SubCondition,
    /// A comparison, a predicate such as `IS INITIAL` or a predicative call, with any `NOT` before it.
    Comparison,
    /// `=`, `EQ`, `CP` and so on.
    CompareOperator,
    /// `WITH KEY ...` or `WITH TABLE KEY ...`, which holds `KeyComponent`s.
    TableKey,
    /// `ComponentChain = Source` in a key or a table expression.
    KeyComponent,
    /// `WHERE` and its `Condition` or `Dynamic`, for an internal table.
    Where,

    // Declarations
    /// The name that a statement, a parameter, `FOR`, `LET` or an inline declaration defines. Also after `END OF`.
    DefinitionName,
    /// `DATA(name)` or `FINAL(name)`
    InlineData,
    /// `FIELD-SYMBOL(<name>)`
    InlineFieldSymbol,
    /// `TYPE ...` or `LIKE ...`. Holds a `TypeName` or a `FieldChain`, and any `TypeKey`s.
    TypeReference,
    /// `i`, `class=>type`, `table-field` or `#`
    TypeName,
    /// `WITH ... KEY ...` of a table type.
    TypeKey,
    /// `VALUE ...` or `DEFAULT ...` in a declaration.
    Value,
    /// `INHERITING FROM ClassName`
    SuperClass,
    /// `FRIENDS` and its `ClassName`s.
    Friends,
    /// `IMPORTING` and its `Parameter`s in a signature.
    DefImporting,
    /// `EXPORTING` and its `Parameter`s in a signature.
    DefExporting,
    /// `CHANGING` and its `Parameter`s in a signature.
    DefChanging,
    /// `RETURNING` and its `Parameter`, or `RESULT` of a RAP handler.
    DefReturning,
    /// `USING` and its `Parameter`s in `FORM`.
    DefUsing,
    /// `TABLES` and its `Parameter`s in `FORM` or `FUNCTION`.
    DefTables,
    /// `RAISING` and its `ClassName`s.
    DefRaising,
    /// `EXCEPTIONS` and its `DefinitionName`s.
    DefExceptions,
    /// A formal parameter: `DefinitionName`, `TypeReference`, and `OPTIONAL` or a `Value`.
    Parameter,
    /// `FOR EVENT ... OF ClassName`
    EventHandler,

    // ABAP SQL
    /// One `SELECT` with its clauses, also as a subquery. A query after `UNION` is a child.
    SqlQuery,
    /// `*`, a `Dynamic` or `SqlField`s, without `FIELDS` and `DISTINCT`.
    SqlFieldList,
    /// One entry of the field list, with its alias.
    SqlField,
    /// `column` or `table~column`
    SqlColumn,
    /// `COUNT( * )`, `MAX( ... )` and so on.
    SqlAggregate,
    /// Any other function, `CAST` or `CASE`.
    SqlFunction,
    /// `FROM` with its `DatabaseTable`s and `SqlJoin`s.
    SqlFrom,
    /// The name of a table or view, or a `Dynamic`.
    DatabaseTable,
    /// `JOIN ... ON ...`
    SqlJoin,
    /// `INTO ...` or `APPENDING ...`, which holds `SqlTarget`s.
    SqlInto,
    /// A `Target` with its `@`, if it has one.
    SqlTarget,
    /// A host variable, host expression or literal with its `@`, if it has one. Holds a `Source` or a `Constant`.
    SqlSource,
    /// `FOR ALL ENTRIES IN SqlSource`
    SqlForAllEntries,
    /// `WHERE SqlCondition`
    SqlWhere,
    /// `SqlComparison`s, with `AND`, `OR`, `NOT` and parentheses as its own tokens.
    SqlCondition,
    /// One comparison, or a `Dynamic`.
    SqlComparison,
    /// `GROUP BY ...`
    SqlGroupBy,
    /// `HAVING SqlCondition`
    SqlHaving,
    /// `ORDER BY ...`
    SqlOrderBy,
    /// `UP TO SqlSource ROWS`
    SqlUpTo,
}
