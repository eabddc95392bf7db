Option Explicit

' gmtools adds a Sub for each button at the end of this module, and a function Python.
' A press saves a copy of the document, runs gmtools on the copy, and makes the edits that
' come back. gmtools/hosts/calc_book.py describes their lines.

Const SETUP_ADVICE = "Open a terminal and run:  gmtools setup"
Const PLAIN_TEXT = "text/plain;charset=utf-16"
Const EXTENSION = "org.gmtools.toolbar"
' Calc stays alive during this one. That is safe, since it writes nothing but its report.
Const LONG_VERB = "simulate"
Const LONGEST_SILENCE = 300000

Global gmtoolsBusy As Boolean
Global gmtoolsLastVerb As String
Global gmtoolsLastPress As Double
Global gmtoolsClipboard As String

Sub RunGMTools(verb As String)
    Dim document As Object, files As Object, scratch As Object, folder As String
    ' A double click must not resolve two turns.
    If gmtoolsBusy Then Exit Sub
    If verb = gmtoolsLastVerb And Abs(CDbl(Now) - gmtoolsLastPress) * 86400 < 1.5 Then Exit Sub
    gmtoolsBusy = True
    On Error GoTo Failed
    document = ThisComponent
    files = CreateUnoService("com.sun.star.ucb.SimpleFileAccess")
    scratch = CreateUnoService("com.sun.star.io.TempFile")
    folder = scratch.Uri & ".gmtools"
    files.createFolder(folder)
    If document.isReadonly() Then
        Tell "This workbook is open read-only. Choose Edit > Edit Mode, and try again."
    ElseIf Not files.exists(ConvertToURL(Python())) Then
        Tell "The toolbar's Python is no longer at " & Python() & ". " & SETUP_ADVICE
    Else
        Press document, verb, folder, files
    End If
    GoTo Finish
Failed:
    Tell "That did not work: " & Error$ & Chr(10) & "In a terminal, run:  gmtools doctor"
    Resume Finish
Finish:
    On Error Resume Next
    files.kill(folder)
    gmtoolsLastVerb = verb
    gmtoolsLastPress = CDbl(Now)
    gmtoolsBusy = False
End Sub

Sub Tell(message As String)
    MsgBox message, 48, "gmtools"
End Sub

Sub Press(document As Object, verb As String, folder As String, files As Object)
    Dim options(0) As New com.sun.star.beans.PropertyValue
    Dim lines, last, failure As String
    ' Whatever the GM is still typing goes into its cell first.
    CreateUnoService("com.sun.star.frame.DispatchHelper").executeDispatch( _
        document.CurrentController.Frame, ".uno:AcceptFormula", "", 0, Array())
    ' Calc shows the values that it found in the file, however old, until it is told to do this.
    document.calculateAll()
    files.createFolder(folder & "/recalculated")
    options(0).Name = "FilterName"
    options(0).Value = "Calc MS Excel 2007 XML"
    document.storeToURL(folder & "/copy.xlsx", options())
    WriteText files, folder & "/cursor.txt", Cursor(document)
    lines = Answer(document, verb, "no", folder, files)
    last = Split(lines(UBound(lines)), Chr(9))
    If last(0) = "ask" Then
        If MsgBox(Plain(last(1)), 4 + 32 + 256, "gmtools") <> 6 Then Exit Sub
        lines = Answer(document, verb, "yes", folder, files)
        last = Split(lines(UBound(lines)), Chr(9))
    End If
    If last(0) = "done" Or last(0) = "failed" Or last(0) = "tell" Then
        failure = FailureOfEdits(document, lines)
        document.calculateAll()
        If failure <> "" Then last = Array("tell", failure) Else ShowResult document, lines
        Announce document, last
    Else
        Tell "gmtools could not start, and nothing was changed. " & SETUP_ADVICE
    End If
End Sub

Sub WriteText(files As Object, url As String, text As String)
    Dim stream As Object
    stream = CreateUnoService("com.sun.star.io.TextOutputStream")
    If files.exists(url) Then files.kill(url)
    stream.setOutputStream(files.openFileWrite(url))
    stream.writeString(text)
    stream.closeOutput()
End Sub

' The sheet in view, and on a second line the first row that is selected.
Function Cursor(document As Object) As String
    Dim row As Long
    If HasUnoInterfaces(document.CurrentSelection, "com.sun.star.sheet.XCellRangeAddressable") Then
        row = document.CurrentSelection.RangeAddress.StartRow
    End If
    Cursor = document.CurrentController.ActiveSheet.Name & Chr(10) & row
End Function

' The lines that gmtools answers with.
Function Answer(document As Object, verb As String, consent As String, folder As String, files As Object)
    Dim provider As Object, text As String, launcher As String, isLong As Boolean
    WriteText files, folder & "/request.txt", _
        Join(Array(verb, consent, ConvertFromURL(document.URL)), Chr(10))
    provider = GetDefaultContext().getByName( _
        "/singletons/com.sun.star.deployment.PackageInformationProvider")
    launcher = ConvertFromURL(provider.getPackageLocation(EXTENSION) & "/launch.py")
    isLong = verb = LONG_VERB And files.exists(ConvertToURL(launcher))
    ' -E, because LibreOffice points PYTHONPATH and PYTHONHOME at a Python of its own.
    Shell Quoted(ConvertToURL(Python())), 0, _
        "-E " & Quoted(launcher) & " " & Quoted(ConvertFromURL(folder)), Not isLong
    If isLong Then ShowProgress document, folder, files
    text = "nothing"
    If files.exists(folder & "/reply.txt") Then
        text = ReadText(files, folder & "/reply.txt")
        files.kill(folder & "/reply.txt")
    End If
    Answer = Split(text, Chr(10))
End Function

Function ReadText(files As Object, url As String) As String
    Dim stream As Object
    stream = CreateUnoService("com.sun.star.io.TextInputStream")
    stream.setInputStream(files.openFileRead(url))
    ReadText = stream.readString(Array(), False)
    stream.closeInput()
End Function

' Waits for gmtools to end, or to fall silent. What it is doing begins with a percentage.
Sub ShowProgress(document As Object, folder As String, files As Object)
    Dim bar As Object, doing As String, shown As String, silence As Long
    bar = document.CurrentController.Frame.createStatusIndicator()
    bar.start("gmtools", 100)
    On Error Resume Next ' The file may not be there yet, or be half written.
    Do Until files.exists(folder & "/ended") Or silence > LONGEST_SILENCE
        Wait 250
        silence = silence + 250
        doing = ReadText(files, folder & "/doing.txt")
        If doing <> "" And doing <> shown Then
            shown = doing
            silence = 0
            bar.setText("gmtools: " & doing)
            bar.setValue(Val(doing))
        End If
    Loop
    bar.end()
End Sub

Function Quoted(text As String) As String
    Quoted = """" & text & """"
End Function

Function Plain(ByVal text As String) As String
    If InStr(text, "%") > 0 Then
        text = Join(Split(Join(Split(text, "%0A"), Chr(10)), "%0D"), Chr(13))
        text = Join(Split(Join(Split(text, "%09"), Chr(9)), "%25"), "%")
    End If
    Plain = text
End Function

' Makes all the edits, as one step of Calc's own Undo, or else makes none and says why.
Function FailureOfEdits(document As Object, lines) As String
    Dim history As Object, index As Long, failure As String, unlocked As New Collection, title, fields
    history = document.UndoManager
    title = "gmtools " & Format(Now, "HH:MM:SS")
    document.lockControllers()
    history.enterUndoContext(title)
    On Error GoTo Failed
    For index = 0 To UBound(lines) - 1
        fields = Split(lines(index), Chr(9))
        If fields(0) <> "view" And fields(0) <> "copy" Then MakeEdit document, fields, unlocked
    Next index
    GoTo Finish
Failed:
    failure = "Calc refused an edit, and nothing was changed. " & Error$
    Resume Finish
Finish:
    On Error GoTo 0
    For index = 1 To unlocked.Count
        unlocked(index).protect("")
    Next index
    history.leaveUndoContext()
    If failure <> "" And history.isUndoPossible() Then
        If history.getCurrentUndoActionTitle() = title Then history.undo()
        history.clearRedo()
    End If
    document.unlockControllers()
    FailureOfEdits = failure
End Function

Sub MakeEdit(document As Object, fields, unlocked As Object)
    Dim sheet As Object
    If fields(0) = "sheet" Then document.Sheets.insertNewByName(Plain(fields(1)), document.Sheets.Count)
    sheet = document.Sheets.getByName(Plain(fields(1)))
    If sheet.isProtected() Then
        sheet.unprotect("")
        unlocked.Add(sheet)
    End If
    Select Case fields(0)
    Case "sheet"
        LayOut document, sheet, fields
    Case "column"
        LayOutColumn document, sheet, fields
    Case "table"
        Stretch document, sheet, fields
    Case "cells"
        Fill sheet, fields
    Case "link"
        MakeLink document, sheet.getCellByPosition(CLng(fields(3)), CLng(fields(2))), fields
    Case "name"
        DefineName document, sheet, fields
    Case "offer"
        OfferChoices sheet, fields
    End Select
End Sub

Sub DefineName(document As Object, sheet As Object, fields)
    If document.NamedRanges.hasByName(fields(2)) Then
        document.NamedRanges.getByName(fields(2)).setReferencePosition(sheet.getCellByPosition(0, 0).CellAddress)
        document.NamedRanges.getByName(fields(2)).setContent(Plain(fields(3)))
    Else
        document.NamedRanges.addNewByName(fields(2), Plain(fields(3)), sheet.getCellByPosition(0, 0).CellAddress, 0)
    End If
End Sub

Sub OfferChoices(sheet As Object, fields)
    Dim cells As Object, rule As Object
    cells = sheet.getCellRangeByPosition(CLng(fields(3)), CLng(fields(2)), CLng(fields(3)), CLng(fields(4)))
    rule = cells.Validation
    rule.Type = com.sun.star.sheet.ValidationType.LIST
    rule.setFormula1(fields(5))
    rule.ShowList = com.sun.star.sheet.TableValidationVisibility.UNSORTED
    rule.ShowErrorMessage = False
    cells.Validation = rule
End Sub

Sub MakeLink(document As Object, cell As Object, fields)
    Dim field As Object
    field = document.createInstance("com.sun.star.text.TextField.URL")
    field.Representation = Plain(fields(4))
    field.URL = Plain(fields(5))
    cell.setString("")
    cell.insertTextContent(cell.createTextCursor(), field, False)
End Sub

Sub LayOut(document As Object, sheet As Object, fields)
    Dim column As Long, number As Long, area As Object
    If UBound(fields) < 3 Then Exit Sub
    For column = 0 To UBound(fields) - 3
        sheet.Columns.getByIndex(column).Width = CLng(fields(column + 3)) * 196
    Next column
    sheet.getCellRangeByPosition(0, 0, UBound(fields) - 3, 0).CharWeight = 150
    Do
        number = number + 1
    Loop While document.DatabaseRanges.hasByName("gmtools_" & number)
    area = sheet.getCellRangeByPosition(0, 0, UBound(fields) - 3, 1).RangeAddress
    document.DatabaseRanges.addNewByName("gmtools_" & number, area)
    If fields(2) = "hidden" Then sheet.IsVisible = False
End Sub

Sub LayOutColumn(document As Object, sheet As Object, fields)
    Dim column As Long, cells As Object, header As Object, rule As Object
    Dim locale As New com.sun.star.lang.Locale
    column = CLng(fields(2))
    cells = sheet.getCellRangeByPosition(column, 1, column, sheet.Rows.Count - 1)
    If fields(3) = "text" Then cells.NumberFormat = _
        document.NumberFormats.getStandardFormat(com.sun.star.util.NumberFormat.TEXT, locale)
    cells.IsTextWrapped = (fields(4) = "wraps")
    cells.VertJustify = com.sun.star.table.CellVertJustify2.TOP
    header = sheet.getCellByPosition(column, 0)
    header.CellBackColor = CLng(fields(5))
    header.CharColor = RGB(255, 255, 255)
    sheet.Annotations.insertNew(header.CellAddress, Plain(fields(6)))
    If fields(7) <> "" Then
        rule = cells.Validation
        rule.Type = com.sun.star.sheet.ValidationType.LIST
        rule.setFormula1(Plain(fields(7)))
        rule.ShowErrorMessage = False
        cells.Validation = rule
    End If
End Sub

' Calc keeps an Excel table as a database range.
Sub Stretch(document As Object, sheet As Object, fields)
    Dim index As Long, table As Object, area As Object
    For index = 0 To document.DatabaseRanges.Count - 1
        table = document.DatabaseRanges.getByIndex(index)
        area = table.DataArea
        If area.Sheet = sheet.RangeAddress.Sheet And area.StartRow = CLng(fields(2)) _
                And area.StartColumn = CLng(fields(3)) Then
            area.EndRow = CLng(fields(4))
            area.EndColumn = CLng(fields(5))
            table.setDataArea(area)
        End If
    Next index
End Sub

' Text that is set this way is never read as a formula, a number or a date.
Sub Fill(sheet As Object, fields)
    Dim top As Long, column As Long, index As Long, field As String, cells As Object
    Dim block(UBound(fields) - 4)
    top = CLng(fields(2))
    column = CLng(fields(3))
    For index = 0 To UBound(block)
        field = fields(index + 4)
        If Left(field, 1) = "#" Then
            block(index) = Array(Val(Mid(field, 2)))
        Else
            block(index) = Array(Plain(Mid(field, 2)))
        End If
    Next index
    cells = sheet.getCellRangeByPosition(column, top, column, top + UBound(block))
    If cells.queryContentCells(com.sun.star.sheet.CellFlags.ANNOTATION).Count > 0 Then
        FillEach cells, block()
        Exit Sub
    End If
    ' Calc's undo of setDataArray does not empty the cells that were empty. Its undo of an array
    ' formula does, so one goes in first.
    cells.setArrayFormula("=0")
    cells.setDataArray(block())
End Sub

' Slower, but it keeps the cells' comments, which setDataArray deletes.
Sub FillEach(cells As Object, block())
    Dim index As Long, content
    For index = 0 To UBound(block)
        content = block(index)
        If VarType(content(0)) = V_STRING Then
            cells.getCellByPosition(0, index).setString(content(0))
        Else
            cells.getCellByPosition(0, index).setValue(content(0))
        End If
    Next index
End Sub

Sub ShowResult(document As Object, lines)
    Dim index As Long
    For index = 0 To UBound(lines) - 1
        If Left(lines(index), 4) = "view" Then ScrollTo document, Split(lines(index), Chr(9))
        If Left(lines(index), 4) = "copy" Then CopyText Plain(Mid(lines(index), 6))
    Next index
End Sub

' Where rows are frozen, the last pane is the one that scrolls.
Sub ScrollTo(document As Object, fields)
    Dim view As Object, sheet As Object, top As Long
    On Error Resume Next ' The edits are made, and must not be reported as failed for this.
    view = document.CurrentController
    sheet = document.Sheets.getByName(Plain(fields(1)))
    If Not sheet.IsVisible Then Exit Sub
    view.ShowPageBreaks = False ' Calc draws them on any workbook whose headers repeat in print.
    view.setActiveSheet(sheet)
    view.select(sheet.getCellRangeByPosition( _
        CLng(fields(4)), CLng(fields(3)), CLng(fields(6)), CLng(fields(5))))
    top = CLng(fields(2))
    If view.hasFrozenPanes() And top < view.SplitRow Then top = view.SplitRow
    view.getByIndex(view.Count - 1).setFirstVisibleRow(top)
End Sub

' The clipboard asks the three functions below for the text when it is pasted.
Sub CopyText(text As String)
    gmtoolsClipboard = text
    CreateUnoService("com.sun.star.datatransfer.clipboard.SystemClipboard").setContents( _
        CreateUnoListener("Copied_", "com.sun.star.datatransfer.XTransferable"), Null)
End Sub

Function Copied_getTransferData(flavor)
    Copied_getTransferData = gmtoolsClipboard
End Function

Function Copied_getTransferDataFlavors()
    Dim flavor As New com.sun.star.datatransfer.DataFlavor
    flavor.MimeType = PLAIN_TEXT
    flavor.HumanPresentableName = "Unicode-Text"
    Copied_getTransferDataFlavors = Array(flavor)
End Function

Function Copied_isDataFlavorSupported(flavor) As Boolean
    Copied_isDataFlavorSupported = (flavor.MimeType = PLAIN_TEXT)
End Function

' The result also shows in a bar above the cells: green, yellow if the turn waits, or red.
Sub Announce(document As Object, last)
    Dim view As Object, colour As Integer
    view = document.CurrentController
    If view.hasInfobar("gmtools") Then view.removeInfobar("gmtools")
    If last(0) = "tell" Then
        Tell Plain(last(1))
    Else
        colour = IIf(last(0) = "failed", 3, IIf(last(UBound(last)) = "waits", 2, 1))
        view.appendInfobar("gmtools", "", Plain(last(1)), colour, Array(), True)
    End If
End Sub
