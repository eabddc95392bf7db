Attribute VB_Name = "GMTools"
Option Explicit

' gmtools adds a Sub for each button at the end of this module. Each hands its verb to
' gmtools.excel.press, which does the work and reports on Start.

' Raise this with every change, so that gmtools doctor can tell an old workbook.
Private Const MACRO_VERSION As String = "1"
Private Const SETUP_ADVICE As String = "Open a terminal and run:  gmtools setup"

Private lastPress As Date
Private lastVerb As String

Private Sub RunGMTools(ByVal verb As String)
    If IsSecondClick(verb) Then Exit Sub
    If Obstacle() <> "" Then
        MsgBox Obstacle(), vbExclamation, "gmtools"
        Exit Sub
    End If
    ' The hook turns a failure to start into advice, in place of a traceback.
    RunPython "import sys; sys.excepthook = lambda kind, error, trace: sys.stderr.write(" & _
        "'gmtools could not start: ' + str(error) + '. " & SETUP_ADVICE & "'); " & _
        "import gmtools.excel; gmtools.excel.press('" & verb & "')"
    lastPress = Now
    lastVerb = verb
End Sub

' A double click must not resolve two turns. On a Mac, RunPython returns at once and xlwings
' keeps "Running..." in the status bar until Python ends, or for good if Python never starts.
Private Function IsSecondClick(ByVal verb As String) As Boolean
    Dim seconds As Double
    seconds = Abs(CDbl(Now) - CDbl(lastPress)) * 86400
    IsSecondClick = (seconds < 1.5 And verb = lastVerb) Or _
        (seconds < 60 And CStr(Application.StatusBar) = "Running...")
End Function

' Why Python cannot be reached, and what to do about it. Empty if nothing is in the way.
Private Function Obstacle() As String
    Dim python As String, page As Worksheet
    #If Mac Then
        python = GetConfig("INTERPRETER_MAC", "")
    #Else
        python = GetConfig("INTERPRETER_WIN", "")
        ' Excel for Mac may not look outside its sandbox, so only Windows can ask this.
        If python <> "" And Not FileExists(python) Then
            Obstacle = "The buttons' Python is no longer at " & python & ". " & SETUP_ADVICE
        End If
    #End If
    If python = "" Then
        Obstacle = "The buttons are not set up on this computer. Install gmtools. " & SETUP_ADVICE
    End If
    If InStr(ThisWorkbook.Name, "=") > 0 Then
        Obstacle = "The buttons cannot work in a file with = in its name. Save it under another."
    End If
    For Each page In ThisWorkbook.Worksheets
        If Right$(page.Name, 3) = ".py" Then
            Obstacle = "The buttons cannot work beside a sheet named " & page.Name & ". Rename it."
        End If
    Next page
End Function

' Worksheet functions, such as =ODDS_LAND("5 armies", "3 armies").

Public Function ODDS_LAND(attacker, defender, Optional figure = "attacker")
    ODDS_LAND = OddsFigure("land", attacker, defender, figure)
End Function

Public Function ODDS_SEA(attacker, defender, Optional figure = "attacker")
    ODDS_SEA = OddsFigure("sea", attacker, defender, figure)
End Function

Public Function ODDS_RATIO(attacker, defender, Optional figure = "ratio")
    ODDS_RATIO = OddsFigure("ratio", attacker, defender, figure)
End Function

Private Function OddsFigure(battle, attacker, defender, figure)
    #If Mac Then
        OddsFigure = "Excel for Mac has no Python functions. Use the Odds sheet."
    #Else
        On Error GoTo failed
        OddsFigure = Obstacle()
        If OddsFigure <> "" Then Exit Function
        OddsFigure = XLPy.CallUDF("gmtools.excel", "odds", _
            Array(ThisWorkbook.FullName, battle, CStr(attacker), CStr(defender), CStr(figure)), _
            ThisWorkbook, Application.Caller)
        Exit Function
failed:
        OddsFigure = Err.Description
    #End If
End Function
