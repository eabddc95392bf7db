Attribute VB_Name = "GMTools"
Option Explicit

Private lastPress As Date

' The buttons on the Start sheet. Each runs the function of gmtools.excel that it names,
' which does the work and reports on Start.

Public Sub CheckOrders()
    RunGMTools "check"
End Sub

Public Sub ResolveTurn()
    RunGMTools "resolve_turn"
End Sub

Public Sub ResolveEconomy()
    RunGMTools "resolve_economy"
End Sub

Public Sub ResolveBattles()
    RunGMTools "resolve_battles"
End Sub

Public Sub ResolveExpansion()
    RunGMTools "resolve_expansion"
End Sub

Public Sub ExportUpdate()
    RunGMTools "export_update"
End Sub

Private Sub RunGMTools(ByVal action As String)
    If IsSecondClick() Then Exit Sub
    RunPython "import gmtools.excel; gmtools.excel." & action & "()"
    lastPress = Now
End Sub

' A double click must not resolve two turns. On a Mac, RunPython returns at once and xlwings
' keeps "Running..." in the status bar until Python ends, or for good if Python never starts.
Private Function IsSecondClick() As Boolean
    Dim seconds As Double
    seconds = Abs(CDbl(Now) - CDbl(lastPress)) * 86400
    IsSecondClick = seconds < 1.5 Or (seconds < 60 And CStr(Application.StatusBar) = "Running...")
End Function
